// Files that the build embeds in the program.
#pragma once

#include <string_view>

namespace handrail {

// The bundles of page/. Each is one JavaScript expression.
extern const std::string_view walker_script, timer_tracker_script, editor_models_script, webdriver_bridge_script;
extern const std::string_view inspector_page, inspector_script, inspector_styles;
// android/, compiled. Empty in a build without Java.
extern const std::string_view agent_jar;

}  // namespace handrail
