// Keys and the pointer, for what has no accessibility action. Nothing is sent until it is certain where it will land.
#pragma once

#include "backends/atspi/display.hpp"
#include "backends/x11/input.hpp"

namespace handrail::atspi {

// Fails with Code::action_failed. What is hidden may still claim the box that it last had, where something else is now.
void require_shown(const Raw& node);

class Hands {
 public:
  Hands(Display& display, Application& application, RawTree& tree, bool is_watched, Deadline deadline)
      : display_(display), application_(application), tree_(tree), is_watched_(is_watched), deadline_(deadline) {}

  bool exist_for(const Raw& node) { return display_.find(application_, host_window(node), deadline_).has_value(); }
  x11::Input input();

  // Scrolls it into view, raises its window if need be, and gives its box there, on the screen.
  Rect uncover(const Raw& node);
  // These two move nothing.
  Rect visible_place(const Raw& node);
  void require_clear(const Raw& node, Point point);
  // Makes the window the one that gets keys.
  void activate(const Raw& window);
  void focus(const Raw& node);
  // Says whether it had to scroll.
  bool reveal(const Raw& node);
  // The menu or list that is open, and so takes all input.
  const Raw* open_popup() const;

 private:
  // The managed window that it is in, or that its popup came from.
  const Raw& host_window(const Raw& node) const;
  bool is_in_popup(const Raw& node) const;
  Rect visible_box(const Raw& node);
  bool is_clear(const Raw& node, Point point);
  // For menus that are not in the tree. One of the application's own may be meant to get keys.
  void require_no_grab(const x11::Window& own, bool allows_own);
  bool has_focus(const Raw& node, Millis patience);

  Display& display_;
  Application& application_;
  RawTree& tree_;
  bool is_watched_;  // Scrolling may hand a widget to another row, so after it the engine must look again.
  Deadline deadline_;
};

// The window that keys are for when no element is named: a modal dialog, else the active window, else the first.
const Raw& front_window(RawTree& tree);

}  // namespace handrail::atspi
