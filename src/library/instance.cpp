// Instance and Window.
#include <algorithm>

#include "library/desktop_connection.hpp"

namespace handrail {
namespace {

using library::DesktopConnection;
using Change = WindowChange::Kind;

std::optional<WindowInfo> look_up(DesktopConnection& connection, const std::string& app, const std::string& id) {
  const std::vector<WindowInfo> all = connection.windows(app);
  const auto found = std::ranges::find(all, id, &WindowInfo::id);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

WindowInfo require(std::optional<WindowInfo> window) {
  if (!window)
    throw Error(Code::window_not_found, "The window has closed", "Ask its machine for the windows that are open.");
  return std::move(*window);
}

void change(DesktopConnection& connection, const std::string& id, Change kind) {
  connection.use([&](Desktop& desktop, Deadline deadline) { desktop.change_window(id, {kind}, deadline); });
}

bool complies(DesktopConnection& connection, const std::string& id, Change kind) {
  try {
    change(connection, id, kind);
    return true;
  } catch (const Error& error) {
    if (error.code != Code::action_failed) throw;
    return false;
  }
}

// Only those that are not yet so are asked, since restoring would also shrink one that is maximized.
bool set_shown(DesktopConnection& connection, const std::string& app, bool is_shown) {
  const std::vector<WindowInfo> all = connection.windows(app);
  return !all.empty() && std::ranges::all_of(all, [&](const WindowInfo& window) {
    return window.is_shown == is_shown || complies(connection, window.id, is_shown ? Change::focus : Change::minimize);
  });
}

std::optional<AppInfo> look_up(DesktopConnection& connection, const std::string& app) {
  const std::vector<AppInfo> all =
      connection.use([](Desktop& desktop, Deadline deadline) { return desktop.apps(deadline); });
  const auto found = std::ranges::find(all, app, &AppInfo::id);
  return found == all.end() ? std::nullopt : std::optional(*found);
}

void quit(DesktopConnection& connection, const std::string& app, bool by_force) {
  try {
    connection.use([&](Desktop& desktop, Deadline deadline) { desktop.quit(app, by_force, deadline); });
  } catch (const Error& error) {
    if (error.code != Code::app_not_found) throw;
  }
}

}  // namespace

Window::Window(std::shared_ptr<DesktopConnection> connection, std::string app, std::string id)
    : connection_(std::move(connection)), app_(std::move(app)), id_(std::move(id)) {}

std::string Window::title() const { return look_up(*connection_, app_, id_).value_or(WindowInfo()).title; }

int Window::pid() const {
  const int pid = require(look_up(*connection_, app_, id_)).pid;
  if (pid == 0) throw Error(Code::action_not_supported, "The window has no process now", "Focus it, which starts one.");
  return pid;
}

BoundingBox Window::bounding_box() const {
  const std::optional<Rect> box = require(look_up(*connection_, app_, id_)).bounds;
  if (!box)
    throw Error(Code::action_not_supported, "The window does not say where it is",
                "Under Wayland, start its application with GDK_BACKEND=x11 QT_QPA_PLATFORM=xcb.");
  return library::box_of(*box);
}

bool Window::focus() const { return complies(*connection_, id_, Change::focus); }
void Window::minimize() const { change(*connection_, id_, Change::minimize); }
void Window::maximize() const { change(*connection_, id_, Change::maximize); }
void Window::normal() const { change(*connection_, id_, Change::restore); }
void Window::close() const { change(*connection_, id_, Change::close); }

Instance::Instance(std::shared_ptr<DesktopConnection> connection, std::string app)
    : connection_(std::move(connection)), app_(std::move(app)) {}

std::optional<int> Instance::pid() const {
  const int pid = look_up(*connection_, app_).value_or(AppInfo()).pid;
  return pid == 0 ? std::nullopt : std::optional(pid);
}

std::vector<Window> Instance::windows() const {
  std::vector<Window> all;
  for (const WindowInfo& window : connection_->windows(app_)) all.push_back(connection_->handle_of(window));
  return all;
}

bool Instance::is_running() const { return look_up(*connection_, app_).has_value(); }
bool Instance::is_focused() const { return std::ranges::any_of(connection_->windows(app_), &WindowInfo::focused); }

bool Instance::is_accessible() const {
  const std::optional<AppInfo> app = look_up(*connection_, app_);
  return app && app->responds;
}

bool Instance::focus() const {
  const std::vector<WindowInfo> all = connection_->windows(app_);
  const auto rank = [](const WindowInfo& window) { return std::pair(window.is_shown, window.layer); };
  return !all.empty() && complies(*connection_, std::ranges::max(all, {}, rank).id, Change::focus);
}

bool Instance::hide() const { return set_shown(*connection_, app_, false); }
bool Instance::show() const { return set_shown(*connection_, app_, true); }
void Instance::close() const { quit(*connection_, app_, false); }
void Instance::kill() const { quit(*connection_, app_, true); }

}  // namespace handrail
