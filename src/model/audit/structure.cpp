// Checks of headings and landmarks.

#include <set>
#include <tuple>

#include "base/text.hpp"
#include "model/audit/checks.hpp"

namespace handrail::audit {
namespace {

bool is_landmark(const Node& node) {
  return is(node.role, landmark) && (node.role != Role::form || !node.name.empty());
}
bool is_top_level(Role role) { return role == Role::main || role == Role::banner || role == Role::contentinfo; }

// Returns whether one has level 1.
bool check_headings(const Tree& tree, std::vector<Finding>& findings) {
  int previous = 0;
  bool has_main = false;
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    if (is_unannounced(tree[at])) continue;
    const Node& node = tree[at];
    if (node.role != Role::heading) continue;
    if (trim(node.name).empty() && tree.text_of(at, 10).empty() && node.end == at + 1)
      findings.push_back({rule_named("heading-empty"), at});
    if (node.level == 0) continue;
    if (previous != 0 && node.level > previous + 1)
      findings.push_back(
          {rule_named("heading-order"), at, fmt::format("level {} follows level {}", node.level, previous)});
    previous = node.level;
    has_main = has_main || node.level == 1;
  }
  return has_main;
}

// Returns whether there is a main one.
bool check_landmarks(const Tree& tree, std::vector<Finding>& findings) {
  std::set<std::tuple<std::uint32_t, Role, std::string>> seen;
  std::vector<NodeIndex> around(tree.size());
  bool has_main = false;
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    if (is_unannounced(tree[at])) continue;
    const Node& node = tree[at];
    const NodeIndex outer = around[node.parent];
    around[at] = is_landmark(node) ? at : outer;
    if (node.role == Role::iframe || is(node.role, dialog_box)) around[at] = 0;
    if (!is_landmark(node)) continue;
    has_main = has_main || node.role == Role::main;
    const bool is_top = is_top_level(node.role);
    if (is_top && outer != 0 && tree[outer].role != Role::form)
      findings.push_back(
          {rule_named("landmark-nested"), at, fmt::format("it is inside a {}", role_name(tree[outer].role))});
    if (!seen.emplace(node.handle.document, node.role, is_top ? "" : comparable(node.name)).second)
      findings.push_back({rule_named("landmark-repeated"), at,
                          fmt::format("an earlier {} {}", role_name(node.role),
                                      is_top              ? "is there already"
                                      : node.name.empty() ? "has no name either"
                                                          : "has the same name")});
  }
  return has_main;
}

}  // namespace

void check_structure(const Tree& tree, std::vector<Finding>& findings) {
  const bool has_main_heading = check_headings(tree, findings);
  if (!is_page(tree)) return;
  const bool has_main = check_landmarks(tree, findings);
  if (trim(tree[0].name).empty()) findings.push_back({rule_named("page-title")});
  // A dialog may hide the rest of the page.
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    if (is_unannounced(tree[at])) continue;
    if (is(tree[at].role, dialog_box) && (tree[at].has(modal) || tree[at].end == tree.size())) return;
  }
  if (!has_main_heading) findings.push_back({rule_named("heading-main")});
  if (!has_main) findings.push_back({rule_named("landmark-main")});
}

}  // namespace handrail::audit
