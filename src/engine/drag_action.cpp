// The `drag` action.

#include "base/text.hpp"
#include "engine/actions.hpp"

namespace handrail::actions {
namespace {

std::string_view word_for(Side side) {
  return side == Side::before ? "before" : side == Side::after ? "after" : "onto";
}

// A drag from a palette leaves its source where it was, and adds a copy.
void require_order(ActionRun& run, const Element& other, Side side) {
  const Tree& tree = other.tree();
  const NodeIndex from = run.subject().view == other.view ? run.subject().index : 0;
  const NodeIndex list = tree[tree[other.index].parent].parent;
  const bool may_copy = list == 0 || from == 0 || tree[list].role != Role::list || !tree.encloses(list, from);
  const auto is_in_order = [&](const ViewPtr& view) {
    const auto [source, target] = std::pair(run.subject_now(), run.follow(other));
    if (reads_the_same(*other.view, *view)) return false;
    return !source || !target || (may_copy && view->tree.size() > tree.size()) ||
           (source->index < target->index) == (side == Side::before);
  };
  if (run.await(is_in_order)) return;
  run.fail(fmt::format("{} was dropped, but is not {} {}", run.subject().mention(), word_for(side), other.mention()),
           "Drag it by its handle if it has one, or pass --hold if it lifts only after a long press.");
}

}  // namespace

ActionReply drag(ActionRun& run, const Target& from, const Route& route) {
  std::vector<Target> stops = route.via;
  if (!route.to.empty()) stops.push_back(route.to);
  run.also_seek(stops);
  for (const Target& stop : stops) {
    if (stop.ref() != nullptr) run.find(stop);
  }
  Element last;
  run.deliver(from, [&](const Element& source) {
    Drag drag{.by = route.by,
              .side = route.side,
              .hold = route.hold,
              .modifiers = route.modifiers,
              .cancel = run.deadline().cancellation()};
    for (const Target& stop : stops) drag.stops.push_back((last = run.resolve_beside(source, stop)).action_target());
    if (stops.size() == 1 && !route.by && last.index == source.index && !last.spot && !source.spot)
      unsupported(source, "cannot be dragged onto itself", "Name another element, or pass --by.");
    return drag;
  });
  const std::string who = run.subject().mention();
  if (route.by) return run.finish("drag", fmt::format("dragged {} by {}", who, point_text(*route.by)));
  const std::string where = fmt::format("{} {}", word_for(route.side), last.mention());
  if (run.outcome().was_needless) return run.finish("drag", fmt::format("{} is already {}", who, where));
  if (route.side != Side::onto) require_order(run, last, route.side);
  return run.finish("drag", fmt::format("dragged {} {}", who, where));
}

}  // namespace handrail::actions
