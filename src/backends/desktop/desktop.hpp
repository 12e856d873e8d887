// The applications and windows of any `Platform`.
#pragma once

#include "backends/desktop/platform.hpp"

namespace handrail::desktop {

std::unique_ptr<Desktop> make_desktop(std::shared_ptr<Platform> platform, const Environment& environment);

}  // namespace handrail::desktop
