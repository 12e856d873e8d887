#include "backends/atspi/platform.hpp"

#include <algorithm>

#include "backends/atspi/capture.hpp"
#include "backends/atspi/launcher.hpp"
#include "backends/atspi/menu.hpp"
#include "backends/atspi/reader.hpp"
#include "backends/atspi/registry.hpp"
#include "base/text.hpp"

namespace handrail::atspi {
namespace {

using native::Window;

constexpr Millis bus_call_time{3000};
constexpr Millis activation_timeout{400};
constexpr Millis repaint_time{150};
constexpr auto session_settings = std::to_array<const char*>(
    {"AT_SPI_BUS_ADDRESS", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_SESSION_TYPE"});

class LinuxPlatform : public native::Platform {
 public:
  LinuxPlatform(const Environment& environment, Deadline deadline)
      : environment_(environment), display_(environment), registry_(environment, display_, deadline) {}

  bool serves(const Environment& environment) override {
    const auto is_same = [&](const char* name) {
      return os::setting(environment, name) == os::setting(environment_, name);
    };
    return std::ranges::all_of(session_settings, is_same) && registry_.bus()->is_open();
  }

  std::vector<Diagnostic> diagnose(std::size_t apps, Deadline deadline) override {
    std::vector<Diagnostic> checks{{"desktop", true, "the accessibility bus has " + count_of(apps, "application")}};
    if (registry_.is_switched_on(deadline) == false)
      checks.push_back(
          {"desktop accessibility", false, "it is switched off, so Qt applications and Firefox cannot be read",
           "Run `gsettings set org.gnome.desktop.interface toolkit-accessibility true`, or start them with `launch`."});
    if (!os::setting(environment_, "WAYLAND_DISPLAY").empty()) {
      checks.push_back({"desktop input", false,
                        "under Wayland, keys, the pointer and screenshots reach only applications that use XWayland",
                        "Start an application with GDK_BACKEND=x11 QT_QPA_PLATFORM=xcb where you need them."});
    } else if (display_.screen() == nullptr) {
      checks.push_back({"desktop input", false,
                        "no X server can be reached, so there are no keys, pointer or screenshots",
                        "Set DISPLAY, and install libxcb1."});
    } else {
      checks.push_back(
          {"desktop input", true, "the X server " + printable(os::setting(environment_, "DISPLAY")) + " answers"});
    }
    return checks;
  }

  std::vector<AppInfo> apps(Deadline deadline) override {
    std::vector<AppInfo> all = registry_.list(deadline);
    std::erase_if(connected_,
                  [&](const auto& entry) { return std::ranges::count(all, entry.first, &AppInfo::id) == 0; });
    // Connect now: later, a frozen X server would look like frozen applications.
    display_.screen();
    return all;
  }

  std::string program_called(const std::string& name, const std::vector<AppInfo>& all) override {
    const std::vector<std::string> command = command_in_menu(name, environment_);
    std::string program(command.empty() ? "" : base_name(command.front()));
    const std::string wanted = comparable(name);
    for (const x11::Window& window :
         display_.screen() != nullptr ? display_.screen()->windows() : std::vector<x11::Window>()) {
      const std::string classes = comparable(replaced(
          display_.screen()->connection().text_property(window.id, "WM_CLASS"), std::string_view("\0", 1), "/"));
      const bool is_named = comparable(os::process_name(window.pid)) == wanted || std::to_string(window.pid) == name ||
                            contains("/" + classes, "/" + wanted + "/");
      if (!is_named || std::ranges::count(all, window.pid, &AppInfo::pid) != 0) continue;
      throw Error(Code::perm_denied,
                  quote_brief(name) + " is running, but with its accessibility switched off, or it has none",
                  "Quit it, and start it with `launch`, which switches it on. `doctor` checks the set-up.");
    }
    return program;
  }

  bool is_running(const AppInfo& app) override { return registry_.has(app.id, Deadline(bus_call_time)); }

  std::vector<Window> windows(const AppInfo& app, Deadline deadline) override {
    try {
      const bool is_all_x = display_.screen() != nullptr && os::setting(environment_, "WAYLAND_DISPLAY").empty();
      return list_windows(display_, connect(app, deadline), is_all_x, deadline);
    } catch (const Error& error) {
      if (!is_target_closed(error)) throw;
      return {};
    }
  }

  std::vector<InstalledApp> installed(const Environment& environment) override { return apps_in_menu(environment); }
  std::optional<InstalledApp> default_browser() override { return browser_in_menu(environment_); }
  native::Started start(const Launching& launching, Deadline /*deadline*/) override { return launch(launching); }

  void request(const Window& window, const WindowChange& change, Deadline deadline) override {
    const auto& [application, tree, raw] = source_of(window);
    const xcb_window_t id = display_.require(*application, *raw, "the window manager", deadline).id;
    display_.screen()->request(id, change);
    // Until the toolkit has handled the activation, it drops keys and reports no focus.
    if (change.kind == WindowChange::Kind::focus)
      deadline.within(activation_timeout).poll(Millis(5), [&] {
        return is_now(*application, raw->object, State::active, deadline);
      });
  }

  void ask_to_quit(const AppInfo& app, bool by_force, Deadline deadline) override {
    if (by_force) return os::kill_process(app.pid);
    std::vector<xcb_window_t> open;
    for (const Window& window : windows(app, deadline)) {
      const auto& [application, tree, raw] = source_of(window);
      if (window.kind == Window::Kind::normal)
        open.push_back(display_.require(*application, *raw, "the window manager", deadline).id);
    }
    for (const xcb_window_t window : open) display_.screen()->request(window, {WindowChange::Kind::close});
  }

  native::Capture capture(const native::Scope& scope, const CaptureOptions& options, Deadline deadline) override {
    registry_.ask_for_events(deadline);
    return atspi::capture(display_, connect(scope.app, deadline), scope.window, options, deadline);
  }

  std::unique_ptr<native::Watch> watch(const native::Scope& scope, const native::Capture& /*latest*/,
                                       bool is_press) override {
    registry_.ask_for_events(Deadline(bus_call_time));
    return atspi::watch(connect(scope.app, Deadline(bus_call_time)), is_press);
  }

  // The X server also has the menus that are not in the tree.
  std::vector<native::Layer> layers(const native::Scope& scope, Deadline deadline) override {
    const std::shared_ptr<Application> application = connect(scope.app, deadline);
    AccessibleTree tree = read_windows(*application, scope.window, deadline);
    const x11::Window front = display_.require(*application, front_window(tree), "a picture of the screen", deadline);
    const auto repaint = [application, deadline] {
      deadline.within(repaint_time).await();
      application->catch_up(deadline);
    };
    std::vector<native::Layer> all;
    for (const x11::Window& each : display_.screen()->windows()) {
      const bool is_own =
          each.id == front.id || (each.pid == front.pid && front.pid != 0 && (scope.window.empty() || each.is_popup));
      if (const Rect box = each.box.clipped_to(display_.screen()->area()); is_own && each.is_viewable && !box.empty())
        all.push_back(
            {box, [this, each, repaint](picture::Canvas& canvas) { display_.screen()->paint(each, canvas, repaint); }});
    }
    return all;
  }

  std::unique_ptr<native::ElementDriver> driver(const native::NativeElement& element,
                                                const native::Capture& /*capture*/, Deadline deadline) override {
    return std::make_unique<Element>(display_, element, deadline);
  }

  std::optional<bool> is_checked(const Window& window, Hash key, Deadline deadline) override {
    Application& application = *source_of(window).application;
    const auto known = application.checkables.find(key);
    if (known == application.checkables.end()) return std::nullopt;
    Message reply = application.ask(known->second, {interfaces::accessible, "GetState"}, deadline);
    return reply.is_ok() ? std::optional(has_state(reply.bits(), State::checked)) : std::nullopt;
  }

 private:
  std::shared_ptr<Application> connect(const AppInfo& app, Deadline deadline) {
    if (const auto known = connected_.find(app.id); known != connected_.end()) return known->second;
    if (!is_running(app)) native::report_quit();
    auto made = std::make_shared<Application>(registry_.bus(), app.id, app.name, app.pid, deadline);
    return connected_[app.id] = std::move(made);
  }

  Environment environment_;
  Display display_;
  Registry registry_;
  std::map<std::string, std::shared_ptr<Application>> connected_;  // By peer.
};

}  // namespace

std::shared_ptr<native::Platform> make_platform(const Environment& environment, Deadline deadline) {
  return std::make_shared<LinuxPlatform>(environment, deadline);
}

}  // namespace handrail::atspi
