#include "backends/native/system.hpp"

#include "backends/ax/platform.hpp"
#include "backends/native/desktop.hpp"

namespace handrail::native {

std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline /*deadline*/) {
  return native::make_desktop(ax::make_platform(os::ax::system()), environment);
}

std::vector<Check> diagnose(const Environment& /*environment*/, Deadline deadline) {
  return ax::diagnose(os::ax::system(), deadline);
}

}  // namespace handrail::native
