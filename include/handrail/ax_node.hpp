// Chrome's own accessibility nodes, as the DevTools protocol's Accessibility domain defines them.
#pragma once

#include <optional>

#include "handrail/value.hpp"

namespace handrail {

struct AXValueSource;

struct AXRelatedNode {
  int backend_dom_node_id = 0;
  std::string idref;
  std::string text;
};

// NOLINTBEGIN(misc-no-recursion): a source's values have no sources of their own.
struct AXValue {
  std::string type;
  Value value;
  std::vector<AXRelatedNode> related_nodes;
  std::vector<AXValueSource> sources;
};

struct AXValueSource {
  std::string type;
  std::optional<AXValue> value;
  std::string attribute;
  std::optional<AXValue> attribute_value;
  bool superseded = false;
  std::string native_source;
  std::optional<AXValue> native_source_value;
  bool invalid = false;
  std::string invalid_reason;
};
// NOLINTEND(misc-no-recursion)

struct AXProperty {
  std::string name;
  AXValue value;
};

struct AXNode {
  std::string node_id;
  bool ignored = false;
  std::vector<AXProperty> ignored_reasons;
  std::optional<AXValue> role;
  std::optional<AXValue> chrome_role;
  std::optional<AXValue> name;
  std::optional<AXValue> description;
  std::optional<AXValue> value;
  std::vector<AXProperty> properties;
  std::string parent_id;
  std::vector<std::string> child_ids;
  int backend_dom_node_id = 0;
  std::string frame_id;
};

// A flat list, linked by ids.
struct AccessibilityTreeResult {
  std::vector<AXNode> nodes;
};

using AccessibilityQueryResult = AccessibilityTreeResult;

}  // namespace handrail
