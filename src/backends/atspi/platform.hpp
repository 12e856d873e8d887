// Linux desktops, over AT-SPI and X11.
#pragma once

#include "backends/native/platform.hpp"

namespace handrail::atspi {

// Fails with Code::platform_not_supported.
std::shared_ptr<native::Platform> make_platform(const Environment& environment, Deadline deadline);

}  // namespace handrail::atspi
