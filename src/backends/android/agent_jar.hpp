// android/, as the build has compiled it.
#pragma once

#include <string_view>

namespace handrail::android {

// Empty in a build without Java.
extern const std::string_view agent_jar;

}  // namespace handrail::android
