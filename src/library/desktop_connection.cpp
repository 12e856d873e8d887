#include "library/desktop_connection.hpp"

#include <algorithm>

#include "backends/all.hpp"

namespace handrail::library {

Desktop& DesktopConnection::desktop(Deadline deadline) {
  if (!desktop_ || !desktop_->serves(environment_)) {
    desktop_ = is_device() ? make_backends()->tasks(device_, environment_, deadline)
                           : make_backends()->desktop(environment_, deadline);
  }
  return *desktop_;
}

std::vector<WindowInfo> DesktopConnection::windows(const std::string& app) {
  try {
    std::vector<WindowInfo> all =
        use([&](Desktop& desktop, Deadline deadline) { return desktop.windows(app, deadline); });
    std::ranges::stable_partition(all, &WindowInfo::is_shown);
    return all;
  } catch (const Error& error) {
    if (!is_target_closed(error)) throw;
    return {};
  }
}

}  // namespace handrail::library
