// The bundles of page/, embedded by the build. Each is one JavaScript expression.
#pragma once

#include <string_view>

namespace handrail::web {

extern const std::string_view walker_script;
extern const std::string_view watcher_script;
extern const std::string_view resident_script;

}  // namespace handrail::web
