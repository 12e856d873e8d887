// A session's windows. WebDriver has no events, so new and closed ones are found by asking.
#pragma once

#include "backends/webdriver/frames.hpp"

namespace handrail::webdriver {

class Tabs {
 public:
  Tabs(Remote& remote, Frames& frames, web::Events& events) : remote_(remote), frames_(frames), events_(events) {}

  // Its handle. Fails with Code::target_gone if none is open.
  const std::string& current() const;
  // Reports the tabs that opened or closed since the last call. Returns whether any opened.
  bool refresh(Deadline deadline);

  std::vector<TabInfo> list(Deadline deadline);
  void open(Deadline deadline);
  // By its handle or its number.
  void use(const std::string& id);
  void close(int number, Deadline deadline);

 private:
  TabInfo& find(const std::string& id);
  void read_address(TabInfo& tab, Deadline deadline);

  Remote& remote_;
  Frames& frames_;
  web::Events& events_;
  std::vector<TabInfo> tabs_;
  int last_number_ = 0;
  int last_use_ = 0;
};

}  // namespace handrail::webdriver
