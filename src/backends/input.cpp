#include "backends/input.hpp"

#include <algorithm>

namespace handrail {

void Input::click(Point at, const Click& click, const std::function<Point()>& follow, Deadline deadline) {
  using Phase = PointerEvent::Phase;
  Click each{click.button, 1, click.modifiers};
  std::vector<PointerEvent> events{{Phase::move, at, each}, {Phase::down, at, each}};
  if (follow && (click.count == 1 || !is_slow())) {
    if (!point(std::exchange(events, {}), deadline)) return;
    at = follow();
  }
  events.push_back({Phase::up, at, each});
  while (++each.count <= click.count) events.insert(events.end(), {{Phase::down, at, each}, {Phase::up, at, each}});
  point(events, deadline);
}

std::vector<Point> drag_start(Point from) { return {{from.x + 3, from.y + 3}, {from.x + 8, from.y + 8}}; }

std::vector<Point> drag_path(Point from, Point to) {
  constexpr int steps = 6;
  std::vector<Point> path;
  for (int step = 1; step <= 2 * steps; ++step) {
    const int done = std::min(step, steps);
    path.push_back({from.x + (to.x - from.x) * done / steps, from.y + (to.y - from.y) * done / steps});
  }
  return path;
}

void report_cancelled_drag() { throw Error(Code::timeout, "The command was cancelled", "Nothing was dropped."); }

}  // namespace handrail
