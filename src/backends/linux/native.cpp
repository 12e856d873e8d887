#include "backends/atspi/platform.hpp"
#include "backends/native/desktop.hpp"

namespace handrail {

std::shared_ptr<native::Platform> native::make_platform(const Environment& environment, Deadline deadline) {
  return atspi::make_platform(environment, deadline);
}

}  // namespace handrail
