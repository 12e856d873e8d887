#include "backends/native.hpp"

#include "backends/atspi/desktop.hpp"

namespace handrail::native {

std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline deadline) {
  return atspi::make_desktop(environment, deadline);
}

std::vector<Check> diagnose(const Environment& environment, Deadline deadline) {
  return atspi::diagnose(environment, deadline);
}

}  // namespace handrail::native
