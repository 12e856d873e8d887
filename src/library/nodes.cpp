#include "library/nodes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "library/desktop_connection.hpp"

namespace handrail {
namespace {

constexpr int max_context_names = 2;
constexpr std::size_t max_context_bytes = 80;

const std::vector<std::string_view>& role_words() {
  // In AriaRole's order.
  static const std::vector<std::string_view> words = split(
      "alert alertdialog application article audio banner blockquote button caption cell "
      "checkbox code columnheader combobox complementary contentinfo definition deletion dialog directory "
      "document emphasis feed figure form generic grid gridcell group heading "
      "img insertion link list listitem listbox log main mark marquee "
      "math menu menubar menuitem menuitemcheckbox menuitemradio meter navigation note option "
      "paragraph password presentation progressbar radio radiogroup region row rowgroup rowheader "
      "scrollbar search searchbox separator slider spinbutton status strong subscript suggestion "
      "superscript switch tab table tablist tabpanel term text textbox time "
      "timer toolbar tooltip tree treeitem treegrid video window",
      ' ');
  return words;
}

AriaRole role_of(const Node& node) {
  static const std::vector<AriaRole> by_role = [] {
    std::vector<AriaRole> all;
    for (unsigned role = 0; role <= static_cast<unsigned>(Role::canvas); ++role) {
      const auto word = std::ranges::find(role_words(), role_name(static_cast<Role>(role)));
      all.push_back(word == role_words().end() ? AriaRole::generic
                                               : static_cast<AriaRole>(word - role_words().begin()));
    }
    return all;
  }();
  if (node.has(secure) && is(node.role, field)) return AriaRole::password;
  if (node.role == Role::iframe) return AriaRole::document;
  return node.role == Role::canvas ? AriaRole::img : by_role[static_cast<std::size_t>(node.role)];
}

bool is_wrapper(const Node& node) {
  return (node.role == Role::generic || node.role == Role::group) && node.name.empty() && node.description.empty() &&
         node.value.empty() && !node.has(clickable | editable | checkable | selectable | expanded | collapsed);
}

std::vector<bool> visible_in(const Tree& tree) {
  std::vector<bool> seen = tree.in_view();
  // An application says so itself, and its menus reach beyond its window.
  for (NodeIndex at = 0; tree[0].has(has_native_actions) && at < tree.size(); ++at) seen[at] = !tree[at].has(offscreen);
  for (NodeIndex at = 0; at < tree.size(); ++at) {
    // The options of a closed list have no boxes to tell by.
    if (tree[at].role == Role::combobox && tree[at].has(native_choice) && !tree[at].has(expanded))
      std::fill(seen.begin() + at + 1, seen.begin() + tree[at].end, false);
  }
  // What is fixed to a page's viewport shows even when its parent has scrolled away.
  for (NodeIndex at = tree.size() - 1; at > 0; --at) {
    if (seen[at] && tree[at].bounds) seen[tree[at].parent] = true;
  }
  return seen;
}

std::string own_words(const Node& node) {
  std::string words(aria_role_to_string(role_of(node)));
  if (!node.name.empty()) words += " " + quote(node.name);
  return node.value.empty() ? words : words + " = " + quote_brief(node.value);
}

// The root is left out: a window's title changes for reasons of its own.
std::string overall_description(View& view, NodeIndex at) {
  const Tree& tree = view.tree;
  std::string words = own_words(tree[at]);
  if (const std::string row = at != 0 && is(tree[at].role, control) ? row_text(view, at) : "";
      !row.empty() && row != tree[at].name)
    words += " by " + quote(row);
  int names = 0;
  for (NodeIndex outer = tree[at].parent; outer != 0 && names < max_context_names; outer = tree[outer].parent) {
    if (tree[outer].name.empty() && !is(tree[outer].role, landmark | dialog_box)) continue;
    words += fmt::format(" in {}", aria_role_to_string(role_of(tree[outer])));
    if (!tree[outer].name.empty()) words += " " + quote_brief(tree[outer].name, max_context_bytes);
    ++names;
  }
  return words;
}

}  // namespace

std::string_view aria_role_to_string(AriaRole role) {
  const auto number = static_cast<std::size_t>(role);
  return number < role_words().size() ? role_words()[number] : "";
}

namespace library {

std::vector<NodeIndex> outline_of(const Tree& tree, bool visible_only) {
  const std::vector<bool> seen = visible_only ? visible_in(tree) : std::vector<bool>(tree.size(), true);
  std::vector<NodeIndex> kept{0};
  for (NodeIndex at = 1; at < tree.size(); at = seen[at] ? at + 1 : tree[at].end) {
    if (seen[at] && !is_wrapper(tree[at])) kept.push_back(at);
  }
  return kept;
}

std::vector<NodeIndex> search(const Tree& tree, TraversalOrder order, const AccessibilityTree::Filter& filter) {
  const std::vector<bool> seen = filter.visible_only ? visible_in(tree) : std::vector<bool>(tree.size(), true);
  std::vector<int> depths(tree.size());
  std::vector<NodeIndex> found;
  for (NodeIndex at = 0; at < tree.size(); ++at) {
    const Node& node = tree[at];
    const bool is_hoisted = at != 0 && filter.collapse_structural && is_wrapper(node);
    depths[at] = depths[node.parent] + (is_hoisted ? 0 : 1);
    const bool is_named = !filter.name || contains(node.name, *filter.name) || contains(node.description, *filter.name);
    if (!is_hoisted && seen[at] && is_named && (!filter.role || filter.role == role_of(node))) found.push_back(at);
  }
  if (order == TraversalOrder::breadth_first)
    std::ranges::stable_sort(found, {}, [&](NodeIndex at) { return depths[at]; });
  found.resize(std::min(found.size(), filter.max_results.value_or(found.size())));
  return found;
}

std::vector<NodeIndex> described_as(View& view, std::string_view description) {
  std::vector<NodeIndex> found;
  for (NodeIndex at = 0; at < view.tree.size(); ++at) {
    if (description.starts_with(own_words(view.tree[at])) && overall_description(view, at) == description)
      found.push_back(at);
  }
  return found;
}

AccessibilityNode node_of(View& view, NodeIndex at, bool is_on_desktop) {
  const Node& node = view.tree[at];
  const AriaRole role = role_of(node);
  const bool has_own_words = is_on_desktop && !node.native_role.empty();
  return {.role = role,
          .name = std::string(node.name),
          .class_name = std::string(is_on_desktop ? "" : node.native_role),
          .localized_control_type = std::string(has_own_words ? node.native_role : aria_role_to_string(role)),
          .description = std::string(node.description),
          .overall_description = overall_description(view, at),
          .help_text = std::string(node.placeholder.empty() ? node.description : node.placeholder),
          .value = std::string(node.value),
          .automation_id = std::string(node.identifier),
          .is_enabled = !node.has(disabled),
          .bounding_box = box_of(node.bounds.value_or(Rect()))};
}

AccessibilityNode nest(const Tree& tree, const std::vector<NodeIndex>& places, std::vector<AccessibilityNode> nodes) {
  std::vector<std::pair<NodeIndex, AccessibilityNode*>> open{{0, nodes.data()}};
  for (std::size_t at = 1; at < places.size(); ++at) {
    while (!tree.encloses(open.back().first, places[at])) open.pop_back();
    open.emplace_back(places[at], &open.back().second->children.emplace_back(std::move(nodes[at])));
  }
  return std::move(nodes.front());
}

}  // namespace library
}  // namespace handrail
