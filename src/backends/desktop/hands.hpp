// Keys and the pointer, for what has no accessibility action. Nothing is sent until it is certain where it will land.
#pragma once

#include "backends/desktop/scene.hpp"

namespace handrail::desktop {

// Asks, and waits to see it done.
bool change_window(Platform& platform, const AppInfo& app, const Window& window, const WindowChange& change,
                   Deadline deadline);

class Hands {
 public:
  Hands(Scene& scene, bool is_watched, Deadline deadline)
      : scene_(scene), platform_(scene.platform()), is_watched_(is_watched), deadline_(deadline) {}

  // The element as it is now. Throws Obstructed if it is gone, or reads as another.
  const Widget& again(const Source& source);
  // Says whether it had to scroll.
  bool reveal(const Source& source);
  // Scrolls it into view, raises its window if need be, and gives a point where a click reaches it or its opener.
  Point uncover(const Source& source, bool at_opener = false);
  // As uncover(), but it moves nothing.
  Point point_of(const Source& source, bool at_opener = false);
  // Makes it the one that gets keys.
  void focus(const Source& source);
  void raise_application();
  void click(Point point, const Click& click);
  // The menu or list that is open, and so takes all input.
  const Widget* open_menu() const;

 private:
  const Window& host_of(const Source& source) const;
  bool is_in_menu(const Source& source) const;
  void activate(const Window& window);

  Scene& scene_;
  Platform& platform_;
  bool is_watched_;  // Scrolling may hand a widget to another row, so after it the engine must look again.
  Deadline deadline_;
  std::list<Surface> latest_;
};

}  // namespace handrail::desktop
