// The applications and windows of any `Platform`.
#pragma once

#include "backends/native/platform.hpp"

namespace handrail::native {

std::unique_ptr<Desktop> make_desktop(std::shared_ptr<Platform> platform, const Environment& environment);

}  // namespace handrail::native
