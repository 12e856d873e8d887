#include "backends/native/system.hpp"

#include "backends/atspi/platform.hpp"
#include "backends/native/desktop.hpp"

namespace handrail::native {

std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline deadline) {
  return make_desktop(atspi::make_platform(environment, deadline), environment);
}

std::vector<Check> diagnose(const Environment& environment, Deadline deadline) {
  return atspi::diagnose(environment, deadline);
}

}  // namespace handrail::native
