#include "backends/ax/platform.hpp"
#include "backends/native/desktop.hpp"

namespace handrail {

std::shared_ptr<native::Platform> native::make_platform(const Environment& /*environment*/, Deadline /*deadline*/) {
  return ax::make_platform(os::ax::system());
}

}  // namespace handrail
