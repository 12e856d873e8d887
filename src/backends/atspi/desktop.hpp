// Linux desktops, over AT-SPI.
#pragma once

#include "engine/desktop.hpp"

namespace handrail::atspi {

// Fails with Code::platform_not_supported.
std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline deadline);

std::vector<Check> diagnose(const Environment& environment, Deadline deadline);

}  // namespace handrail::atspi
