#include "backends/native/system.hpp"

#include "backends/native/desktop.hpp"
#include "backends/uia/platform.hpp"

namespace handrail::native {

std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline /*deadline*/) {
  return native::make_desktop(uia::make_platform(os::win32::system(), os::uia::connect), environment);
}

std::vector<Check> diagnose(const Environment& /*environment*/, Deadline deadline) {
  return uia::diagnose(os::win32::system(), os::uia::connect, deadline);
}

}  // namespace handrail::native
