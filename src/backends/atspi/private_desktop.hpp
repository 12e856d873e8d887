// A desktop that no one sees: an X server, a window manager and a session bus, which starts the accessibility bus.
#pragma once

#include "engine/desktop.hpp"

namespace handrail::atspi {

bool has_display(const Environment& environment);
// Fails with Code::platform_not_supported, naming the packages to install.
void require_desktop_programs(const Environment& environment);
std::unique_ptr<PrivateDesktop> start_private_desktop(const Environment& environment, Deadline deadline);

}  // namespace handrail::atspi
