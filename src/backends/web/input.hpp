// Real input, in the viewport's coordinates. Input that raises a dialog or closes the tab has been delivered.
#pragma once

#include <functional>

#include "engine/backend.hpp"

namespace handrail::web {

class Input {
 public:
  Input() = default;
  Input(const Input&) = delete;
  Input& operator=(const Input&) = delete;
  virtual ~Input() = default;

  virtual void move(Point to, Deadline deadline) = 0;
  // `follow` is asked, while the button is first down, where to go on.
  virtual void click(Point at, const Click& click, const std::function<Point()>& follow, Deadline deadline) = 0;
  virtual void begin_drag(Point at, Deadline deadline) = 0;
  virtual void drag_to(Point to, Deadline deadline) = 0;
  virtual void end_drag(Point at, bool drops, Deadline deadline) = 0;
  virtual void press(const std::vector<Chord>& keys, Deadline deadline) = 0;
  virtual void insert(const std::string& text, Deadline deadline) = 0;
};

}  // namespace handrail::web
