#include "backends/input.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"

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

std::vector<Point> drag_path(Point from, Point to, bool is_first, bool is_last) {
  constexpr int most_steps = 6;
  constexpr double least_step = 8;
  const double length = std::hypot(to.x - from.x, to.y - from.y);
  std::vector<Point> path;
  const auto add = [&](double share) {
    path.push_back({from.x + static_cast<int>(std::lround((to.x - from.x) * share)),
                    from.y + static_cast<int>(std::lround((to.y - from.y) * share))});
  };
  const int steps = std::clamp(static_cast<int>(length / least_step), 2, most_steps);
  for (const double pixels : {4.0, 11.0}) {
    if (is_first && pixels * steps < length) add(pixels / length);
  }
  for (int step = 1; step <= steps; ++step) add(static_cast<double>(step) / steps);
  if (is_last) path.insert(path.end(), most_steps, to);
  return path;
}

Point edge_of(Rect box, Side side, bool is_across) {
  const int fifths = side == Side::before ? 1 : 4;
  return is_across ? Point{box.x + box.width * fifths / 5, box.centre().y}
                   : Point{box.centre().x, box.y + box.height * fifths / 5};
}

std::vector<Chord> keys_to_select(const SelectText& selection, Chord to_start) {
  constexpr int max_keys = 2000;
  const auto [skipped, taken] = std::pair(character_count(selection.before), character_count(selection.text));
  if (skipped + taken > max_keys)
    throw Obstructed(Obstacle::Kind::refused,
                     fmt::format("only keys select in it, and no further than {} characters", max_keys));
  std::vector<Chord> keys{std::move(to_start)};
  keys.insert(keys.end(), static_cast<std::size_t>(skipped), {"ArrowRight"});
  keys.insert(keys.end(), static_cast<std::size_t>(taken), {"ArrowRight", shift_key});
  return keys;
}

void report_cancelled_drag() { throw Error(Code::timeout, "The command was cancelled", "Nothing was dropped."); }

}  // namespace handrail
