// The desktop of the system that this program was built for. Each of linux/, windows/ and macos/ defines these.
#pragma once

#include "engine/desktop.hpp"

namespace handrail::native {

std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline deadline);
std::vector<Check> diagnose(const Environment& environment, Deadline deadline);

}  // namespace handrail::native
