// The check of targets' sizes: https://www.w3.org/TR/WCAG22/#target-size-minimum
#include <fmt/core.h>

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>
#include <cmath>

#include "model/audit/checks.hpp"
#include "model/hash.hpp"
#include "model/render.hpp"

namespace handrail::audit {
namespace {

constexpr double min_side = 24;
constexpr int cell_side = 128;
// Beyond this, a target is listed only near its top left.
constexpr int max_cells_across = 64;

struct Target {
  NodeIndex node = 0;
  NodeIndex layer = 0;  // Only targets that scroll or pop up together are neighbours.
  Rect box;
  bool is_small = false;
};

// Android counts in dp, and a dump does not say how large that is. Phones are about 412 wide, tablets 800.
double pixels_per_unit(const Tree& tree) {
  if (!is_android(tree)) return 1;
  const Rect screen = tree[0].bounds.value_or(Rect());
  const auto [narrow, wide] = std::minmax(screen.width, screen.height);
  return std::max(1.0, narrow / (wide >= 1.7 * narrow ? 412.0 : 800.0));
}

bool is_layer(const Node& node) {
  return node.has(scrollable) || is(node.role, dialog_box) || node.role == Role::iframe || node.role == Role::window ||
         node.role == Role::menu || node.role == Role::listbox;
}

bool is_target(const Tree& tree, NodeIndex at, const AuditFacts& facts) {
  const Node& node = tree[at];
  const Rect box = node.bounds.value_or(Rect());
  if (box.width <= 1 || box.height <= 1 || node.has(disabled | offscreen) || node.role == Role::scrollbar) return false;
  return is(node.role, control) || (node.has(clickable) && facts.find(at, fact::passive) == nullptr);
}

// Exempt if the browser chose its size, or its list clips it.
bool is_exempt(const Tree& tree, const Target& target, const AuditFacts& facts) {
  const NodeIndex at = target.node;
  const Node& node = tree[at];
  if (facts.find(at, fact::inline_box) != nullptr || facts.find(at, fact::default_size) != nullptr) return true;
  const auto is_words = [&](NodeIndex other) {
    return other < tree.size() && tree[other].role == Role::text && tree[other].parent == node.parent &&
           tree[other].name.size() > 3;
  };
  if (node.role == Role::link && facts.all().empty())
    return (node.has(joins_previous) && is_words(at - 1)) ||
           (is_words(node.end) && tree[node.end].has(joins_previous)) || !is_page(tree);
  // A saved page does not record who chose a size, but these are the browsers' defaults.
  const int height = target.box.height;
  const bool is_usual = node.has(checkable)
                            ? height == 13
                            : height >= 19 && height <= 22 && (is(node.role, field) || node.role == Role::button);
  if (is_page(tree)) return facts.all().empty() && is_usual;
  if (!is_android(tree)) return node.role != Role::button || is(tree[node.parent].role, control);
  const Rect list = target.layer != 0 && tree[target.layer].has(scrollable) ? tree[target.layer].bounds.value_or(Rect())
                                                                            : tree[0].bounds.value_or(Rect());
  const Rect& box = target.box;
  return box.height < box.width ? box.y <= list.y || box.y + box.height >= list.y + list.height
                                : box.x <= list.x || box.x + box.width >= list.x + list.width;
}

double distance(const Rect& from, const Rect& to, bool to_centre) {
  const double x = from.x + from.width / 2.0;
  const double y = from.y + from.height / 2.0;
  if (to_centre) return std::hypot(to.x + to.width / 2.0 - x, to.y + to.height / 2.0 - y);
  return std::hypot(std::clamp<double>(x, to.x, to.x + to.width) - x,
                    std::clamp<double>(y, to.y, to.y + to.height) - y);
}

class Neighbourhood {
 public:
  Neighbourhood(const Tree& tree, const std::vector<Target>& targets, double side) : tree_(tree), side_(side) {
    for (const Target& target : targets) each_cell(target, 0, [&](Hash cell) { cells_[cell].push_back(&target); });
  }

  // A target that a circle of the least size around `small` would touch, or 0.
  NodeIndex overlapping(const Target& small) const {
    NodeIndex found = 0;
    bool is_covered = false;
    each_cell(small, static_cast<int>(side_), [&](Hash cell) {
      const auto others = cells_.find(cell);
      if (others == cells_.end() || found != 0 || is_covered) return;
      for (const Target* other : others->second) {
        if (tree_.encloses(other->node, small.node) || tree_.encloses(small.node, other->node)) continue;
        is_covered = other->node > small.node && small.box.clipped_to(other->box) == small.box;
        if (!is_covered && (distance(small.box, other->box, false) < side_ / 2 ||
                            (other->is_small && distance(small.box, other->box, true) < side_)))
          found = other->node;
        if (is_covered || found != 0) return;
      }
    });
    return found;
  }

 private:
  template <class Visit>
  static void each_cell(const Target& target, int margin, Visit visit) {
    const Rect& box = target.box;
    const Point first{(box.x - margin) / cell_side, (box.y - margin) / cell_side};
    const Point last{std::min((box.x + box.width + margin) / cell_side, first.x + max_cells_across),
                     std::min((box.y + box.height + margin) / cell_side, first.y + max_cells_across)};
    for (int x = first.x; x <= last.x; ++x) {
      for (int y = first.y; y <= last.y; ++y) visit(mix(mix(target.layer, static_cast<Hash>(x)), static_cast<Hash>(y)));
    }
  }

  const Tree& tree_;
  double side_;
  boost::unordered_flat_map<Hash, std::vector<const Target*>> cells_;
};

}  // namespace

void check_targets(const Tree& tree, const AuditFacts& facts, std::vector<Finding>& findings) {
  const double unit = pixels_per_unit(tree);
  const double side = min_side * unit;
  std::vector<NodeIndex> layers(tree.size());
  std::vector<Target> targets;
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    const NodeIndex parent = tree[at].parent;
    layers[at] = is_layer(tree[parent]) ? parent : layers[parent];
    if (!is_target(tree, at, facts)) continue;
    const Rect whole = tree[at].bounds.value_or(Rect());
    std::vector<Rect> boxes = facts.boxes(at, fact::line_box);
    if (boxes.empty()) boxes = {whole};
    for (const Rect& box : boxes)
      targets.push_back({at, layers[at], box, std::min(whole.width, whole.height) < side - 0.5});
  }
  const Neighbourhood neighbourhood(tree, targets, side);
  NodeIndex last = 0;
  for (const Target& target : targets) {
    if (!target.is_small || target.node == last || is_exempt(tree, target, facts)) continue;
    const NodeIndex other = neighbourhood.overlapping(target);
    if (other == 0) continue;
    last = target.node;
    findings.push_back({rule_named("target-size"), target.node,
                        fmt::format("it is {:.0f}x{:.0f}{}, beside {}", target.box.width / unit,
                                    target.box.height / unit, is_android(tree) ? " dp" : "", mention(tree, other, 0))});
  }
}

}  // namespace handrail::audit
