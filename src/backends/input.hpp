// Real input, for every platform with a pointer and keys. It goes to whatever is there, so callers hit-test first.
#pragma once

#include "engine/backend.hpp"

namespace handrail {

// In a page's viewport, or on the screen.
struct PointerEvent {
  enum class Phase : std::uint8_t { move, down, up, cancel };  // The last ends a drag without a drop.
  Phase phase = Phase::move;
  Point at{};
  Click click{};  // Its count says which press of a double click this is.
  bool is_drag = false;
};

class Input : public Interface {
 public:
  // Returns false if the events opened a dialog or closed the tab. They were delivered anyway, and no button is down.
  virtual bool point(const std::vector<PointerEvent>& events, Deadline deadline) = 0;
  // It sends none unless it can send all.
  virtual void press(const std::vector<Chord>& keys, Deadline deadline) = 0;
  virtual void insert(const std::string& text, Deadline deadline) { press(keys_for(text), deadline); }
  // Whether two calls of point() are too far apart to make a double click.
  virtual bool is_slow() const { return false; }

  void move(Point to, Deadline deadline) { point({{.at = to}}, deadline); }
  // `follow`, if set, is called while the button is first down, and returns where to release it.
  void click(Point at, const Click& click, const std::function<Point()>& follow, Deadline deadline);
  void drag(PointerEvent::Phase phase, Point at, unsigned modifiers, Deadline deadline) {
    point({{phase, at, {.modifiers = modifiers}, true}}, deadline);
  }
};

// The points on the way, the last of which is `to`. Libraries start a drag only after the pointer has gone a few
// pixels, so the first leg begins with small steps. They need several motion events to accept a drop, so the last ends
// in a rest.
std::vector<Point> drag_path(Point from, Point to, bool is_first, bool is_last);
// Near the edge of an item of a list that runs down, or else across.
Point edge_of(Rect box, Side side, bool is_across);

// The keys that make a selection, from anywhere in its field. `to_start` goes to the field's start.
std::vector<Chord> keys_to_select(const SelectText& selection, Chord to_start);

[[noreturn]] void report_cancelled_drag();

}  // namespace handrail
