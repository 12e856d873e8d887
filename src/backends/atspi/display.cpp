#include "backends/atspi/display.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace handrail::atspi {

std::optional<Rect> box_of(Application& application, const Accessible& node, Deadline deadline) {
  Message reply = application.ask(node.object, extents_in(application.toolkit()), deadline);
  return read_box(reply);
}

x11::Screen* Display::screen() {
  try {
    if (screen_) screen_->connection().sync();
  } catch (const Error& error) {
    if (error.code == Code::timeout) throw;
    screen_.reset();
  }
  try {
    if (auto connection = screen_ ? nullptr : x11::Connection::open(environment_))
      screen_.emplace(std::move(connection));
  } catch (const Error& error) {
    if (error.code == Code::timeout) throw;
    return nullptr;
  }
  return screen_ ? &*screen_ : nullptr;
}

std::optional<x11::Window> Display::find(Application& application, const Accessible& window, Deadline deadline) {
  if (screen() == nullptr) return std::nullopt;
  std::vector<x11::Window> all = screen_->windows();
  // A sandboxed application reports the process id of its own namespace.
  const bool has_own = std::ranges::count(all, application.pid(), &x11::Window::pid) != 0;
  std::erase_if(all, [&](const x11::Window& each) {
    return each.is_popup != window.is_popup() ||
           (has_own ? each.pid != application.pid() : each.title != window.name || window.name.empty());
  });
  if (all.size() < 2) return all.empty() ? std::nullopt : std::optional(all.front());
  const Rect box = box_of(application, window, deadline).value_or(Rect());
  const xcb_window_t active = screen_->active();
  const auto mismatch = [&](const x11::Window& each) {
    const int by_size = std::abs(each.box.width - box.width) + std::abs(each.box.height - box.height);
    const int by_place =
        application.toolkit() == Toolkit::gtk4 ? 0 : std::abs(each.box.x - box.x) + std::abs(each.box.y - box.y);
    return std::tuple(each.title != window.name, by_size + by_place,
                      (each.frame == active) != window.has(State::active));
  };
  std::ranges::sort(all, {}, mismatch);
  if (mismatch(all[0]) == mismatch(all[1])) {
    // Sending input to the wrong one of two identical windows is worse than sending none.
    return std::nullopt;
  }
  return all.front();
}

x11::Window Display::require(Application& application, const Accessible& window, std::string_view what,
                             Deadline deadline) {
  if (std::optional<x11::Window> found = find(application, window, deadline)) return std::move(*found);
  constexpr auto still =
      "Reading works, and so do `click`, `fill`, `select`, `check` and `expand` where the element has an action of its "
      "own.";
  if (!os::setting(environment_, "WAYLAND_DISPLAY").empty() ||
      os::setting(environment_, "XDG_SESSION_TYPE") == "wayland") {
    throw Error(Code::action_not_supported, fmt::format("This needs {}, which Wayland does not allow", what),
                fmt::format("{} For the rest, start the application with GDK_BACKEND=x11 QT_QPA_PLATFORM=xcb.", still));
  }
  if (screen() == nullptr) {
    throw Error(Code::action_not_supported, fmt::format("This needs {}, and no X server can be reached", what),
                fmt::format("Set DISPLAY, install libxcb1, and pass --app again. {}", still));
  }
  throw Error(
      Code::action_not_supported, fmt::format("This needs {}, and the window cannot be told apart on the screen", what),
      fmt::format("Check that DISPLAY is the application's, or resize one of two windows that look alike. {}", still));
}

Projection projection_of(Display& display, Application& application, const Accessible& window,
                         const Accessible* popover, Deadline deadline) {
  const std::optional<x11::Window> shown = display.find(application, window, deadline);
  const std::optional<Rect> box = shown ? box_of(application, window, deadline) : std::nullopt;
  if (!box || box->empty()) return {};
  const std::optional<Point> shadow = display.screen()->shadow_of(shown->id);
  // GTK counts in points, of which a dense screen has several pixels each.
  const int inner_width =
      shown->box.width - (application.toolkit() == Toolkit::gtk4 ? 2 * shadow.value_or(Point()).x : 0);
  const int scale = std::max(1, static_cast<int>(std::lround(static_cast<double>(inner_width) / box->width - 0.2)));
  if (application.toolkit() != Toolkit::gtk4) return {.scale = scale};
  if (popover != nullptr) {
    // Its boxes are given as if its surface began where the widget that it hangs from does.
    const Rect own = box_of(application, *popover, deadline).value_or(Rect());
    const Rect anchor = box_of(application, *popover->parent, deadline).value_or(own);
    std::vector<x11::Window> surfaces = display.screen()->windows();
    std::erase_if(surfaces, [&](const x11::Window& each) { return !each.is_popup || each.pid != shown->pid; });
    const auto mismatch = [&](const x11::Window& each) {
      return std::abs(each.box.width - own.width * scale) + std::abs(each.box.height - own.height * scale);
    };
    const auto surface = std::ranges::min_element(surfaces, {}, mismatch);
    if (surface != surfaces.end())
      return {{surface->box.x - anchor.x * scale, surface->box.y - anchor.y * scale}, scale};
  }
  const Point border = shadow.value_or(
      Point{(shown->box.width - box->width * scale) / 2, (shown->box.height - box->height * scale) / 2});
  return {{shown->box.x + border.x, shown->box.y + border.y}, scale};
}

}  // namespace handrail::atspi
