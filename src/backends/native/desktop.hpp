// The applications and windows of this system's desktop.
#pragma once

#include "backends/native/platform.hpp"

namespace handrail::native {

// Each of linux/, windows/ and macos/ defines these two.
std::shared_ptr<Platform> make_platform(const Environment& environment, Deadline deadline);
std::unique_ptr<PrivateDesktop> make_private_desktop(const Environment& environment, bool is_asked, Deadline deadline);

// For a system that has only the user's desktop.
std::unique_ptr<PrivateDesktop> no_private_desktop(bool is_asked);
std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline deadline);
std::vector<Diagnostic> diagnose(const Environment& environment, Deadline deadline);

}  // namespace handrail::native
