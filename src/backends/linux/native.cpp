#include "backends/atspi/platform.hpp"
#include "backends/atspi/private_desktop.hpp"
#include "backends/native/desktop.hpp"

namespace handrail {

std::shared_ptr<native::Platform> native::make_platform(const Environment& environment, Deadline deadline) {
  return atspi::make_platform(environment, deadline);
}

std::unique_ptr<PrivateDesktop> native::make_private_desktop(const Environment& environment, bool is_asked,
                                                             Deadline deadline) {
  return is_asked || !atspi::has_display(environment) ? atspi::start_private_desktop(environment, deadline) : nullptr;
}

}  // namespace handrail
