// The accessibility bus of a desktop session, and who is on it.
#pragma once

#include "backends/atspi/bus.hpp"
#include "backends/atspi/display.hpp"

namespace handrail::atspi {

class Registry {
 public:
  // Fails with Code::platform_not_supported.
  Registry(const Environment& environment, Display& display, Deadline deadline);

  const std::shared_ptr<Bus>& bus() const { return bus_; }
  // One that is frozen delays this by a moment, and is listed under its program's name.
  std::vector<AppInfo> list(Deadline deadline);
  bool has(const std::string& peer, Deadline deadline);
  // The desktop's switch, without which Qt, Firefox and others stay off the bus. Empty if it cannot be read.
  std::optional<bool> is_switched_on(Deadline deadline);
  // Toolkits send only the events that someone has asked for.
  void ask_for_events(Deadline deadline);

 private:
  std::shared_ptr<Bus> session_;
  std::shared_ptr<Bus> bus_;
  std::map<std::string, std::string> names_;  // By peer, from when it last answered.
  bool has_asked_ = false;
};

}  // namespace handrail::atspi
