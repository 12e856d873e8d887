// The back end of one application or window, on any `Platform`.
#pragma once

#include "backends/desktop/platform.hpp"

namespace handrail::desktop {

std::unique_ptr<Backend> make_backend(std::shared_ptr<Platform> platform, AppInfo app, std::string window);

}  // namespace handrail::desktop
