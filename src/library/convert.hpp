// Between the public types and Boost's.
#pragma once

#include "base/json.hpp"
#include "handrail/ax_node.hpp"

namespace handrail {

Json to_boost(const Value& value);
Value from_boost(const Json& json);
AccessibilityTreeResult nodes_from(const Json& data);

}  // namespace handrail
