#include "engine/picks.hpp"

#include <algorithm>

#include "model/query.hpp"

namespace handrail {
namespace {

long long area_of(const Node& node) {
  const Rect box = node.bounds.value_or(Rect());
  return static_cast<long long>(box.width) * box.height;
}

bool is_layer(const Node& node) {
  return node.role == Role::window || node.role == Role::menu || is(node.role, dialog_box);
}

// Trees do not say what is on top. A menu or a dialog is taken to lie over what is larger, and a small node over the
// large one that it is in.
std::optional<NodeIndex> node_at(const Tree& tree, Point point) {
  const std::vector<bool> in_view = tree.in_view();
  const auto smallest = [&](NodeIndex root, bool only_layers) {
    std::optional<NodeIndex> found;
    for (NodeIndex at = root; at < tree[root].end; ++at) {
      const Node& node = tree[at];
      if (node.is_hidden || !in_view[at] || !node.bounds || !node.bounds->holds(point)) continue;
      if ((!only_layers || is_layer(node)) && (!found || area_of(node) <= area_of(tree[*found]))) found = at;
    }
    return found;
  };
  const std::optional<NodeIndex> innermost = smallest(smallest(0, true).value_or(0), false);
  for (NodeIndex at = innermost.value_or(0); at != 0 && !is_layer(tree[at]); at = tree[at].parent) {
    if (is(tree[at].role, control) || tree[at].has(clickable)) return at;
  }
  return innermost;
}

// Android's ids begin with their package.
bool has_id(const Node& node, const std::string& id) {
  return node.identifier == id || node.identifier.ends_with(":id/" + id);
}

}  // namespace

Matches pick_in(const Tree& tree, const Pick& pick, Point origin) {
  Matches matches{.point = {origin.x + pick.point.x, origin.y + pick.point.y}};
  if (pick.kind == Pick::Kind::point) {
    if (const std::optional<NodeIndex> node = node_at(tree, matches.point)) matches.nodes = {*node};
    return matches;
  }
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    if (has_id(tree[at], pick.text)) matches.nodes.push_back(at);
  }
  return matches;
}

Matches matches_of(const View& view, const Picked& picked) {
  Matches matches{.point = picked.point, .has_hidden = picked.has_hidden};
  for (const Handle handle : picked.elements) {
    if (const std::optional<NodeIndex> node = view.find(handle)) matches.nodes.push_back(*node);
  }
  std::ranges::sort(matches.nodes);
  matches.nodes.erase(std::ranges::unique(matches.nodes).begin(), matches.nodes.end());
  prefer_visible(view.tree, matches.nodes);
  return matches;
}

}  // namespace handrail
