#include "backends/ax/platform.hpp"
#include "backends/native/desktop.hpp"

namespace handrail {

std::shared_ptr<native::Platform> native::make_platform(const Environment& /*environment*/, Deadline /*deadline*/) {
  return ax::make_platform(os::ax::system());
}

std::unique_ptr<PrivateDesktop> native::make_private_desktop(const Environment& /*environment*/, bool is_asked,
                                                             Deadline /*deadline*/) {
  return no_private_desktop(is_asked);
}

}  // namespace handrail
