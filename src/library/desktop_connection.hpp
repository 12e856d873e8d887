// The one connection to a desktop or a device that a Machine, and all that comes from it, share.
#pragma once

#include <mutex>

#include "engine/desktop.hpp"
#include "handrail/machine.hpp"

namespace handrail::library {

constexpr Millis call_time{8000};

inline BoundingBox box_of(const Rect& rect) { return {rect.x, rect.y, rect.x + rect.width, rect.y + rect.height}; }

class DesktopConnection : public std::enable_shared_from_this<DesktopConnection> {
 public:
  // With no `device`, the local desktop.
  DesktopConnection(std::string device, Environment environment)
      : device_(std::move(device)), environment_(std::move(environment)) {}

  bool is_device() const { return !device_.empty(); }
  const Environment& environment() const { return environment_; }

  // The desktop's backends may be used only under this lock too.
  std::unique_lock<std::mutex> acquire() { return std::unique_lock(mutex_); }
  // Calls `work` with the desktop and a deadline, under that lock.
  template <class Work>
  auto use(Work work, Millis time = call_time) {
    const auto lock = acquire();
    const Deadline deadline(time);
    return work(desktop(deadline), deadline);
  }

  // Of all applications if `app` is empty; none if it has quit. Those that are on the screen come first.
  std::vector<WindowInfo> windows(const std::string& app);

  Window handle_of(const WindowInfo& window) { return {shared_from_this(), window.app_id, window.id}; }
  App handle_of(const InstalledApp& app) { return {shared_from_this(), app.name, app.program}; }
  Instance instance(const std::string& app) { return {shared_from_this(), app}; }

 private:
  Desktop& desktop(Deadline deadline);

  std::string device_;
  Environment environment_;
  std::mutex mutex_;
  std::unique_ptr<Desktop> desktop_;
};

}  // namespace handrail::library
