#include "model/composite.hpp"

#include <algorithm>
#include <array>
#include <ranges>

namespace handrail {
namespace {

constexpr auto composites =
    std::to_array({Role::combobox, Role::grid, Role::listbox, Role::menu, Role::menubar, Role::radiogroup,
                   Role::spinbutton, Role::tablist, Role::toolbar, Role::tree, Role::treegrid});

// A native tab contains its panel, which is not part of the tab list.
bool is_tab_page(const Tree& tree, NodeIndex at) {
  const Role outer = tree[tree[at].parent].role;
  return tree[at].role == Role::tabpanel ||
         (tree[at].has(has_native_actions) &&
          (outer == Role::tab || (outer == Role::tablist && tree[at].role != Role::tab)));
}

}  // namespace

NodeIndex composite_around(const Tree& tree, NodeIndex node) {
  NodeIndex found = 0;
  for (NodeIndex at = node; at != 0 && !is_tab_page(tree, at); at = tree[at].parent) {
    const Node& outer = tree[tree[at].parent];
    const bool is_native_list =
        outer.has(has_native_actions) && (outer.role == Role::table || outer.role == Role::list);
    if (is_native_list || std::ranges::count(composites, outer.role) != 0) found = tree[at].parent;
  }
  for (NodeIndex at = tree[node].parent; found == 0 && at != 0 && tree[node].role == Role::radio;
       at = tree[at].parent) {
    const auto is_other = [&](NodeIndex other) { return other != node && tree[other].role == Role::radio; };
    if (std::ranges::any_of(std::views::iota(at, tree[at].end), is_other)) found = at;
  }
  return found;
}

}  // namespace handrail
