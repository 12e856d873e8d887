// A drag in a page: from the press, by way of its stops, to the release.
#include <algorithm>
#include <array>
#include <utility>

#include "backends/web/gesture.hpp"

namespace handrail::web {
namespace {

using Phase = PointerEvent::Phase;

constexpr Millis letting_go_time{1000};
constexpr int lifting_pixels = 8;
constexpr int max_corrections = 3;

class Dragger {
 public:
  Dragger(Gesture& gesture, const Drag& drag)
      : gesture_(gesture), driver_(gesture.driver), drag_(drag), deadline_(gesture.deadline) {}

  void run() {
    const Point from = gesture_.aim(true);
    std::vector<std::optional<Point>> points;
    points.reserve(drag_.stops.size());
    for (const ActionTarget& stop : drag_.stops) points.push_back(drop_point(stop, false));
    if (gesture_.outcome.was_needless) return void(gesture_.disarm_guards());
    driver_.begin_action(deadline_);
    driver_.input().drag(Phase::down, from, drag_.modifiers, deadline_);
    driver_.drag_origin = from;
    driver_.drag_modifiers = drag_.modifiers;
    Point to;
    try {
      gesture_.require_landing();
      to = carry(from, std::move(points));
    } catch (const Obstructed&) {
      driver_.cancel_drag(deadline_);
      throw;
    } catch (const Error& error) {
      driver_.cancel_drag(Deadline(letting_go_time));
      throw Error(error.code, "The drag was called off. " + error.message, error.suggestion);
    }
    driver_.drag_origin.reset();
    driver_.input().drag(Phase::up, to, drag_.modifiers, deadline_);
  }

 private:
  // The number of what is dragged, for a call in the stop's document.
  std::uint32_t source_in(const ActionTarget& stop) const {
    return stop.element.document == gesture_.target.element.document ? gesture_.target.element.element : 0;
  }

  const char* side_of(const ActionTarget& stop) const {
    return std::array{"onto", "before",
                      "after"}[&stop == &drag_.stops.back() ? static_cast<std::size_t>(drag_.side) : 0];
  }

  std::optional<Point> drop_point(const ActionTarget& stop, bool mid_drag) {
    const Json answer = gesture_.ask(stop, "dropPoint", {mid_drag, side_of(stop), source_in(stop)});
    gesture_.outcome.was_needless = flag_at(answer, "inPlace") && !mid_drag;
    if (member(answer, "x").is_null()) return std::nullopt;
    if (const Json& via = member(answer, "via"); via.is_object())
      approach_ = gesture_.lift(stop.element, point_of(via), false);
    return gesture_.lift(stop.element, point_of(answer), false);
  }

  // The stop is out of view, so it is scrolled to with the button down.
  Point fetch_stop(const ActionTarget& stop) {
    try {
      const Json row = gesture_.ask(stop, "rowText");
      gesture_.ask(stop, "reveal", {"center"});
      if (const auto point = gesture_.ask(stop, "rowText") == row ? drop_point(stop, true) : std::nullopt)
        return *point;
    } catch (const Obstructed&) {  // NOLINT(bugprone-empty-catch): the button is down, so it is too late to retry.
    }
    throw Error(Code::action_failed, "The destination could not be reached",
                "Scroll until both elements are in view, then retry.");
  }

  // Moves with the button down. Returns where to release it.
  Point carry(Point from, std::vector<std::optional<Point>> points) {
    Point at = from;
    bool is_first = true;
    const auto travel = [&](Point to, bool is_last) {
      for (const Point point : drag_path(std::exchange(at, to), to, std::exchange(is_first, false), is_last)) {
        if (drag_.cancel.stop_requested()) report_cancelled_drag();
        driver_.input().drag(Phase::move, point, drag_.modifiers, deadline_);
        driver_.call(driver_.top_frame(), "nextFrame", {}, deadline_);
      }
    };
    // A card that must be held first has set a timer for that.
    driver_.await_timers(deadline_);
    deadline_.within(drag_.hold.value_or(Millis(0))).await();
    for (std::size_t stop = 0; stop < points.size(); ++stop) {
      if (!points[stop]) {
        if (is_first) travel({from.x + lifting_pixels, from.y + lifting_pixels}, false);
        points[stop] = fetch_stop(drag_.stops[stop]);
        std::fill(points.begin() + static_cast<std::ptrdiff_t>(stop) + 1, points.end(), std::nullopt);
      }
      if (approach_ && stop + 1 == points.size()) travel(*approach_, false);
      travel(points[stop].value_or(at), stop + 1 == points.size() && !drag_.by);
    }
    if (drag_.by) travel({from.x + drag_.by->x, from.y + drag_.by->y}, true);
    for (int round = 0; drag_.side != Side::onto && round < max_corrections; ++round) {
      const ActionTarget& stop = drag_.stops.back();
      const Json answer = gesture_.ask(stop, "correctDrop", {side_of(stop), source_in(stop)});
      if (!answer.is_object()) break;
      travel(gesture_.lift(stop.element, point_of(answer), false), true);
    }
    return at;
  }

  Gesture& gesture_;
  Driver& driver_;
  const Drag& drag_;
  Deadline deadline_;
  std::optional<Point> approach_;  // The last stop is reached by way of this.
};

}  // namespace

void perform_drag(Gesture& gesture, const Drag& drag) { Dragger(gesture, drag).run(); }

}  // namespace handrail::web
