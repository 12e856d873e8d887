#pragma once

#include <string_view>

namespace handrail::os {

// "linux", "windows" or "macos".
std::string_view system_name();

}  // namespace handrail::os
