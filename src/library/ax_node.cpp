#include "library/convert.hpp"

namespace handrail {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): a source's values have no sources of their own.
std::optional<AXValue> value_at(const Json& owner, std::string_view key) {
  const Json& json = member(owner, key);
  if (!json.is_object()) return std::nullopt;
  AXValue value{text_at(json, "type"), from_boost(member(json, "value")), {}, {}};
  for (const Json& node : array_at(json, "relatedNodes"))
    value.related_nodes.push_back({int_at(node, "backendDOMNodeId"), text_at(node, "idref"), text_at(node, "text")});
  for (const Json& source : array_at(json, "sources")) {
    value.sources.push_back({text_at(source, "type"), value_at(source, "value"), text_at(source, "attribute"),
                             value_at(source, "attributeValue"), flag_at(source, "superseded"),
                             text_at(source, "nativeSource"), value_at(source, "nativeSourceValue"),
                             flag_at(source, "invalid"), text_at(source, "invalidReason")});
  }
  return value;
}

std::vector<AXProperty> properties_at(const Json& node, std::string_view key) {
  std::vector<AXProperty> properties;
  for (const Json& property : array_at(node, key))
    properties.push_back({text_at(property, "name"), value_at(property, "value").value_or(AXValue())});
  return properties;
}

}  // namespace

AccessibilityTreeResult nodes_from(const Json& data) {
  AccessibilityTreeResult result;
  for (const Json& node : array_at(data, "nodes")) {
    std::vector<std::string> children;
    for (const Json& id : array_at(node, "childIds")) children.emplace_back(string_of(id));
    result.nodes.push_back({text_at(node, "nodeId"), flag_at(node, "ignored"), properties_at(node, "ignoredReasons"),
                            value_at(node, "role"), value_at(node, "chromeRole"), value_at(node, "name"),
                            value_at(node, "description"), value_at(node, "value"), properties_at(node, "properties"),
                            text_at(node, "parentId"), std::move(children), int_at(node, "backendDOMNodeId"),
                            text_at(node, "frameId")});
  }
  return result;
}

}  // namespace handrail
