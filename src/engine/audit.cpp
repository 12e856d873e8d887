#include "engine/audit.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "model/audit/checks.hpp"

namespace handrail::audit {
namespace {

constexpr std::size_t max_text_bytes = 1000;

// The frame that an element is in, or else its landmark, dialog or window.
std::string place_of(const Tree& tree, NodeIndex node) {
  NodeIndex place = 0;
  for (NodeIndex at = tree[node].parent; at != 0; at = tree[at].parent) {
    if (tree[at].role == Role::iframe) return mention(tree, at, 0);
    if (place == 0 && is(tree[at].role, landmark | dialog_box)) place = at;
  }
  return place == 0 ? "" : mention(tree, place, 0);
}

}  // namespace

JsonArray findings_in(Backend& backend, const Tree& tree, NodeIndex root, const std::function<Ref(NodeIndex)>& ref_of,
                      Deadline deadline) {
  const Clues clues(tree, backend.clues(tree, deadline));
  std::vector<Finding> findings = check(tree, clues);
  std::erase_if(findings, [&](const Finding& finding) { return !tree.encloses(root, finding.node); });
  std::vector<Handle> handles;
  handles.reserve(findings.size());
  for (const Finding& finding : findings) handles.push_back(tree[finding.node].handle);
  const std::vector<std::string> selectors = backend.selectors_of(handles, deadline);

  JsonArray all;
  for (const auto& [rule, at, detail, source] : findings) {
    const Node& node = tree[at];
    const bool is_nearby = source != nullptr && !source->selector.empty();
    const Ref ref = ref_of(at);
    JsonObject json{{"rule", rule->id},
                    {"wcag", rule->criterion},
                    {"severity", severity_name(rule->severity)},
                    {"ref", ref == 0 ? Json() : Json(ref_id(ref))},
                    {"role", role_name(node.role)},
                    {"name", abbreviate(node.name, max_text_bytes)},
                    {"element", at == 0 ? "the page" : mention(tree, at, 0)},
                    {"message", fmt::format("{}{}{}", rule->summary, detail.empty() ? "" : ": ", printable(detail))},
                    {"fix", is_page(tree) || rule->native_fix.empty() ? rule->fix : rule->native_fix}};
    const auto add = [&](std::string_view key, std::string_view text) {
      if (!text.empty()) json[key] = abbreviate(text, max_text_bytes);
    };
    add("detail", printable(detail));
    add("within", place_of(tree, at));
    add("selector", is_nearby ? source->selector : selectors.empty() ? "" : selectors[all.size()]);
    add("identifier", selectors.empty() ? node.identifier : "");
    if (is_nearby) json["nearby"] = true;
    if (const std::optional<Rect> box = is_nearby ? source->bounds : node.bounds; box && (at != 0 || is_nearby))
      json["bounds"] = rect_json(*box);
    json["url"] = tree[0].url.empty() ? tree[0].name : tree[0].url;
    all.push_back(std::move(json));
  }
  return all;
}

}  // namespace handrail::audit
