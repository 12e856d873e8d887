#include "backends/native/desktop.hpp"
#include "backends/uia/platform.hpp"

namespace handrail {

std::shared_ptr<native::Platform> native::make_platform(const Environment& /*environment*/, Deadline /*deadline*/) {
  return uia::make_platform(os::win32::system(), os::uia::connect);
}

std::unique_ptr<PrivateDesktop> native::make_private_desktop(const Environment& /*environment*/, bool is_asked,
                                                             Deadline /*deadline*/) {
  return no_private_desktop(is_asked);
}

}  // namespace handrail
