// The calls on one element of a capture: its actions, its place on the screen, and the X server's input.
#pragma once

#include "backends/atspi/display.hpp"
#include "backends/atspi/invoker.hpp"
#include "backends/atspi/shaper.hpp"
#include "backends/native/platform.hpp"
#include "backends/x11/input.hpp"

namespace handrail::atspi {

// What stands behind a native::Window.
struct WindowSource {
  std::shared_ptr<Application> application;
  std::shared_ptr<RawTree> tree;
  const Raw* window = nullptr;
};

inline const WindowSource& source_of(const native::Window& window) {
  return *static_cast<const WindowSource*>(window.native.get());
}

// A modal dialog, else the active window, else the first.
const Raw& front_window(RawTree& tree);

// Each public function is that of native::Platform with its name.
class Element {
 public:
  Element(Display& display, const native::NativeElement& element, Deadline deadline)
      : display_(display),
        element_(element),
        widget_(*element.widget),
        application_(*source_of(element.tree->window).application),
        tree_(*source_of(element.tree->window).tree),
        toolkit_(application_.toolkit()),
        node_(raw_of(widget_)),
        deadline_(deadline),
        invoker_(application_, deadline) {}

  // actions.cpp
  bool act(const native::NativeAction& action);
  std::optional<bool> ask(const Question& question);
  ScrollPosition scroll(const Scroll& scroll, native::InputFallback& fallback);
  void choose(native::InputFallback& fallback);

  // placement.cpp
  native::Placement locate();
  bool has_focus(Millis patience = Millis(0));
  native::Popup popup_at() const;
  bool takes_input() { return display_.find(application_, host_window(), deadline_).has_value(); }
  bool require_input(bool for_pointer);
  std::optional<Obstacle> cover_at(Point point);
  std::unique_ptr<x11::Input> input();

 private:
  bool press();
  bool set_open(bool opens);
  bool set_text(const std::string& text);
  bool focus();
  ScrollPosition scroll_by_wheel(const Raw& scroller, const Scroll& scroll, native::InputFallback& fallback);
  void choose_by_keys(const Raw& box, native::InputFallback& fallback);

  // The managed window that it is in, or that its popup came from.
  const Raw& host_window() const;
  const Raw* open_popup() const;
  bool is_in_popup() const;
  // In the toolkit's coordinates.
  Rect box_now(const Raw& node) { return box_of(application_, node, deadline_).value_or(Rect()); }
  native::Placement place_of(const Raw& node);

  Display& display_;
  native::NativeElement element_;
  const native::Widget& widget_;
  Application& application_;
  RawTree& tree_;
  Toolkit toolkit_;
  const Raw& node_;
  Deadline deadline_;
  Invoker invoker_;
};

}  // namespace handrail::atspi
