// geckodriver, started for one session of Firefox.
#pragma once

#include "engine/browsing.hpp"
#include "os/scratch.hpp"

namespace handrail::webdriver {

struct GeckoPrograms {
  std::string firefox;
  std::string driver;
};

// `wanted` is "firefox", or a program's name or path. Fails with Code::browser_not_found.
GeckoPrograms find_gecko(const std::string& wanted, const Environment& environment);

// It ends with this object, or with this process, and takes the browser and its temporary profile along.
class Gecko {
 public:
  Gecko(const BrowserOptions& options, const Environment& environment, Deadline deadline);

  // While it has a session, it admits no other and obeys only who knows that one's id. Without one it obeys anyone.
  void stop() { process_.reset(); }

  const std::string& address() const { return address_; }
  const std::string& firefox() const { return programs_.firefox; }

 private:
  GeckoPrograms programs_;
  os::Scratch scratch_;
  std::optional<os::Process> process_;
  std::string address_;
};

}  // namespace handrail::webdriver
