#include "backends/native.hpp"

#include "backends/desktop/desktop.hpp"
#include "backends/uia/platform.hpp"

namespace handrail::native {

std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline /*deadline*/) {
  return desktop::make_desktop(uia::make_platform(os::win32::system(), os::uia::connect), environment);
}

std::vector<Check> diagnose(const Environment& /*environment*/, Deadline deadline) {
  return uia::diagnose(os::win32::system(), os::uia::connect, deadline);
}

}  // namespace handrail::native
