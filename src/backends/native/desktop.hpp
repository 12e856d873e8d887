// The applications and windows of this system's desktop.
#pragma once

#include "backends/native/platform.hpp"

namespace handrail::native {

// Each of linux/, windows/ and macos/ defines this.
std::shared_ptr<Platform> make_platform(const Environment& environment, Deadline deadline);
std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline deadline);
std::vector<Diagnostic> diagnose(const Environment& environment, Deadline deadline);

}  // namespace handrail::native
