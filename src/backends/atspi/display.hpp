// The X server of a desktop session, if it has one. Reading and accessibility actions need none.
#pragma once

#include "backends/atspi/accessible.hpp"
#include "backends/x11/screen.hpp"

namespace handrail::atspi {

class Display {
 public:
  explicit Display(Environment environment) : environment_(std::move(environment)) {}

  // Null if there is none.
  x11::Screen* screen();
  // The X window that shows a window of the application.
  std::optional<x11::Window> find(Application& application, const Accessible& window, Deadline deadline);
  // As find(), but fails with Code::action_not_supported, saying why `what` cannot be done.
  x11::Window require(Application& application, const Accessible& window, std::string_view what, Deadline deadline);

 private:
  Environment environment_;
  std::optional<x11::Screen> screen_;
};

// From a toolkit's coordinates to the screen's.
struct Projection {
  Point origin{};
  int scale = 1;

  Rect operator()(Rect box) const {
    return {origin.x + box.x * scale, origin.y + box.y * scale, box.width * scale, box.height * scale};
  }
};

Projection projection_of(Display& display, Application& application, const Accessible& window,
                         const Accessible* popover, Deadline deadline);

// Asks for it now.
std::optional<Rect> box_of(Application& application, const Accessible& node, Deadline deadline);

}  // namespace handrail::atspi
