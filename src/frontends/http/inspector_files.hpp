// The files of inspector/, embedded by the build.
#pragma once

#include <string_view>

namespace handrail::http {

extern const std::string_view inspector_page;
extern const std::string_view inspector_script;
extern const std::string_view inspector_styles;

}  // namespace handrail::http
