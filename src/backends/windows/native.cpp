#include "backends/native/desktop.hpp"
#include "backends/uia/platform.hpp"

namespace handrail {

std::shared_ptr<native::Platform> native::make_platform(const Environment& /*environment*/, Deadline /*deadline*/) {
  return uia::make_platform(os::win32::system(), os::uia::connect);
}

}  // namespace handrail
