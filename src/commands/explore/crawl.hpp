// Several browsers working through one map.
#pragma once

#include <functional>

#include "commands/explore/site_map.hpp"
#include "engine/browsing.hpp"

namespace handrail::explore {

struct Crawl {
  int browsers = 1;
  Millis page_time{0};
  std::function<std::shared_ptr<WebPage>(Deadline)> start_browser;
  // By scope, for sites whose first address had them.
  std::map<std::string, std::string> credentials{};
  // Called after each page, while nothing else touches the map. If it throws, the crawl ends with that.
  std::function<void(const std::string& url)> on_page{};
  bool audits = false;
};

struct Ending {
  int browsers_used = 0;
  int browsers_lost = 0;
  std::optional<Error> error{};  // Why queued pages were not visited.
};

// Returns once every browser has been let go.
Ending crawl(SiteMap& map, const Crawl& how, Deadline deadline);

}  // namespace handrail::explore
