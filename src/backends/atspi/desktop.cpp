#include "backends/atspi/desktop.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "backends/atspi/backend.hpp"
#include "backends/atspi/launcher.hpp"
#include "backends/atspi/menu.hpp"
#include "backends/atspi/reader.hpp"
#include "backends/atspi/registry.hpp"
#include "backends/desktop/naming.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/scratch.hpp"

namespace handrail::atspi {
namespace {

constexpr Millis window_patience{1500};
constexpr Millis launch_poll{50};
// After its program has ended well, how long a window of an instance that was already running is waited for.
constexpr Millis handover_patience{4000};
constexpr Millis quit_patience{3000};

constexpr auto session_settings = std::to_array<const char*>(
    {"AT_SPI_BUS_ADDRESS", "DBUS_SESSION_BUS_ADDRESS", "DISPLAY", "WAYLAND_DISPLAY", "XAUTHORITY", "XDG_SESSION_TYPE"});

struct Found {
  DesktopTarget target;
  WindowInfo info;
};

using desktop::best_of;
using desktop::report_quit;

template <typename Each>
auto infos_of(const std::vector<Each>& all) {
  std::vector<decltype(Each::info)> infos;
  std::ranges::transform(all, std::back_inserter(infos), &Each::info);
  return infos;
}

class AtspiDesktop : public Desktop {
 public:
  AtspiDesktop(const Environment& environment, Deadline deadline)
      : environment_(environment),
        display_(std::make_shared<Display>(environment)),
        registry_(environment, *display_, deadline) {}

  bool serves(const Environment& environment) override {
    const auto is_same = [&](const char* name) {
      return os::setting(environment, name) == os::setting(environment_, name);
    };
    return std::ranges::all_of(session_settings, is_same) && registry_.bus()->is_open();
  }

  std::string name() const override { return os::host_name(); }

  std::vector<AppInfo> apps(Deadline deadline) override { return infos_of(list(deadline)); }

  std::vector<WindowInfo> windows(const std::string& app, Deadline deadline) override {
    return infos_of(windows_of(app, deadline));
  }

  std::vector<InstalledApp> installed(Deadline /*deadline*/) override { return apps_in_menu(environment_); }
  InstalledApp default_browser(Deadline /*deadline*/) override { return browser_in_menu(environment_); }

  DesktopTarget resolve(const DesktopQuery& query, Deadline deadline) override {
    if (query.window.empty()) return {peer_named(query.app, deadline)};
    const std::vector<Found> all = windows_of(query.app, deadline);
    return all[desktop::window_meant(infos_of(all), query.window)].target;
  }

  std::unique_ptr<Backend> bind(const DesktopTarget& target, Deadline deadline) override {
    registry_.ask_for_events(deadline);
    return make_backend(display_, connect(target.app, deadline), target.window);
  }

  DesktopTarget launch(const Launching& launching, Deadline deadline) override {
    os::Launch launch = launch_of(launching);
    const std::vector<Listed> before = list(deadline);
    const os::Scratch scratch;
    launch.log_path = scratch.path() + "/output";
    os::Process process(launch);
    std::optional<std::string> peer = await_window(process, before, deadline.sparing(Millis(2500)));
    const bool has_ended = process.await_exit(Deadline(Millis(0)));
    if (!peer && has_ended && !process.has_failed())
      peer = running_as(launching.program, launch.command.front(), before);
    process.release();
    if (peer) return {named_[launching.program] = *peer};
    const std::string log = os::read_file(launch.log_path);
    const std::string said =
        printable(trim(std::string_view(log).substr(log.size() - std::min<std::size_t>(log.size(), 400))));
    if (has_ended) {
      throw Error(Code::action_failed,
                  fmt::format("{} ended without showing a window{}{}", quote_brief(launching.program),
                              said.empty() ? "" : ": ", said),
                  "If it was already running, pass --app instead; `apps` lists the names.");
    }
    desktop::report_no_window_shown(launching.program);
  }

  void change_window(const std::string& id, const WindowChange& change, Deadline deadline) override {
    const DesktopTarget target = resolve({"", id}, deadline);
    const std::shared_ptr<Application> application = connect(target.app, deadline);
    const RawTree tree = read_windows(*application, target.window, deadline);
    if (display_->change(display_->require(*application, *tree.window, "the window manager", deadline), change,
                         deadline))
      return;
    desktop::report_unchanged(tree.window->name);
  }

  AppInfo quit(const std::string& app, bool by_force, Deadline deadline) override {
    const std::string peer = peer_named(app, deadline);
    AppInfo info = listed(peer, deadline).info;
    if (by_force) {
      os::kill_process(info.pid);
    } else {
      const std::shared_ptr<Application> application = connect(peer, deadline);
      std::vector<xcb_window_t> open;
      for (RawTree tree = read_windows(*application, "", deadline); const Raw* window : tree.root().children) {
        if (window->shows() && !window->is_popup())
          open.push_back(display_->require(*application, *window, "the window manager", deadline).id);
      }
      for (const xcb_window_t window : open) display_->screen()->request(window, {WindowChange::Kind::close});
    }
    for (const Deadline patience = deadline.within(quit_patience); registry_.has(peer, deadline);
         patience.within(launch_poll).await()) {
      if (patience.passed()) desktop::report_still_running(info.name);
    }
    return info;
  }

 private:
  // Whether every window that can be seen is an X window.
  bool is_all_x() { return display_->screen() != nullptr && os::setting(environment_, "WAYLAND_DISPLAY").empty(); }

  std::vector<Listed> list(Deadline deadline) {
    std::vector<Listed> all = registry_.list(deadline);
    const auto has_left = [&](const std::string& peer) { return std::ranges::count(all, peer, &Listed::peer) == 0; };
    std::erase_if(connected_, [&](const auto& entry) { return has_left(entry.first); });
    std::erase_if(named_, [&](const auto& entry) { return has_left(entry.second); });
    return all;
  }

  Listed listed(const std::string& peer, Deadline deadline) {
    const std::vector<Listed> all = list(deadline);
    const auto found = std::ranges::find(all, peer, &Listed::peer);
    if (found == all.end()) report_quit();
    return *found;
  }

  std::shared_ptr<Application> connect(const Listed& app, Deadline deadline) {
    if (const auto known = connected_.find(app.peer); known != connected_.end()) return known->second;
    auto made = std::make_shared<Application>(registry_.bus(), app.peer, app.info.name, app.info.pid, deadline);
    return connected_[app.peer] = std::move(made);
  }

  std::shared_ptr<Application> connect(const std::string& peer, Deadline deadline) {
    return connected_.contains(peer) ? connected_[peer] : connect(listed(peer, deadline), deadline);
  }

  void add_windows(const Listed& app, std::vector<Found>& found, Deadline deadline) {
    const std::shared_ptr<Application> application = connect(app, deadline);
    for (RawTree tree = read_windows(*application, "", deadline); const Raw* window : tree.root().children) {
      if (!window->shows() || window->is_popup()) continue;
      const std::optional<x11::Window> shown = display_->find(*application, *window, deadline);
      found.push_back(
          {{app.peer, window->object.path},
           {Application::window_id(window->object, app.info.pid), window->name, app.info.name, app.info.pid,
            shown ? std::optional(shown->box) : std::nullopt,
            shown ? shown->frame == display_->screen()->active() : window->has(State::active) && !is_all_x(), app.peer,
            !shown || shown->is_viewable, shown ? shown->layer : 0}});
    }
  }

  std::vector<Found> windows_of(const std::string& app, Deadline deadline) {
    // Below, a frozen X server would pass for frozen applications, which are left out.
    display_->screen();
    std::vector<Found> found;
    if (!app.empty()) add_windows(listed(peer_named(app, deadline), deadline), found, deadline);
    for (const Listed& each : app.empty() ? list(deadline) : std::vector<Listed>()) {
      try {
        if (each.info.responds && each.info.windows > 0) add_windows(each, found, deadline.within(window_patience));
      } catch (const Error& error) {
        if (error.code != Code::timeout && !is_closure(error)) throw;
      }
    }
    return found;
  }

  // A name keeps meaning the application that it first meant, for as long as that runs.
  std::string peer_named(const std::string& name, Deadline deadline) {
    if (const auto known = named_.find(name); known != named_.end() && registry_.has(known->second, deadline))
      return known->second;
    const std::vector<Listed> all = list(deadline);
    const std::string wanted = comparable(name);
    std::vector<Listed> fitting =
        best_of<Listed>(all, {[&](const Listed& each) {
                                return comparable(each.info.name) == wanted || std::to_string(each.info.pid) == name ||
                                       each.peer == name;
                              },
                              [&](const Listed& each) { return comparable(each.program) == wanted; }});
    if (const std::string program = fitting.empty() ? program_called(name, environment_) : ""; !program.empty())
      fitting = best_of<Listed>(
          all, {[&](const Listed& each) { return each.program == program || each.info.name == program; }});
    if (fitting.size() > 1)
      fitting =
          best_of<Listed>(fitting, {[](const Listed& each) { return each.info.windows > 0 || !each.info.responds; },
                                    [](const Listed&) { return true; }});
    if (fitting.empty() && name.starts_with(':')) report_quit();
    if (fitting.empty()) explain_absence(name, all, deadline);
    if (fitting.size() > 1) desktop::report_twins(name, infos_of(fitting));
    return named_[name] = fitting.front().peer;
  }

  [[noreturn]] void explain_absence(const std::string& name, const std::vector<Listed>& all, Deadline deadline) {
    const std::string wanted = comparable(name);
    for (const x11::Window& window :
         display_->screen() != nullptr ? display_->screen()->windows() : std::vector<x11::Window>()) {
      const std::string classes = comparable(replaced(
          display_->screen()->connection().text_property(window.id, "WM_CLASS"), std::string_view("\0", 1), "/"));
      const bool is_meant = comparable(os::process_name(window.pid)) == wanted || std::to_string(window.pid) == name ||
                            contains("/" + classes, "/" + wanted + "/");
      if (!is_meant || std::ranges::any_of(all, [&](const Listed& each) { return each.info.pid == window.pid; }))
        continue;
      throw Error(Code::perm_denied,
                  quote_brief(name) + " is running, but with its accessibility switched off, or it has none",
                  "Quit it, and start it with `launch`, which switches it on. `doctor` checks the set-up.");
    }
    const std::string running =
        all.empty() ? "None is on the accessibility bus" : "Running: " + desktop::names_of(infos_of(all));
    throw Error(Code::app_not_found, "There is no application " + quote_brief(name),
                fmt::format("{}. `launch` starts one.{}", running,
                            registry_.is_switched_on(deadline) == false
                                ? " The desktop's accessibility is switched off, which hides some; see `doctor`."
                                : ""));
  }

  // One of the program's own; or, once it has handed over to another process and ended, any that is new.
  std::optional<std::string> await_window(const os::Process& process, const std::vector<Listed>& before,
                                          Deadline deadline) {
    for (std::optional<Deadline> handover; !deadline.passed() && !process.has_failed();
         deadline.within(launch_poll).await()) {
      if (!handover && process.await_exit(Deadline(Millis(0)))) handover = deadline.within(handover_patience);
      for (const Listed& each : list(deadline)) {
        const auto known = std::ranges::find(before, each.peer, &Listed::peer);
        const bool has_more = each.info.windows > (known == before.end() ? 0 : known->info.windows) &&
                              (known == before.end() || known->info.responds);
        if (has_more && (process.leads(each.info.pid) || handover) && has_window(each, deadline)) return each.peer;
      }
      if (handover && handover->passed()) break;
    }
    return std::nullopt;
  }

  // The one that a program with a single instance has handed its work to.
  std::optional<std::string> running_as(const std::string& name, std::string_view program,
                                        const std::vector<Listed>& all) const {
    if (const auto known = named_.find(name); known != named_.end()) return known->second;
    const std::vector<Listed> fitting = best_of<Listed>(
        all, {[&](const Listed& each) {
          return each.info.windows > 0 && (each.program == base_name(program) || each.info.name == base_name(program));
        }});
    return fitting.size() == 1 ? std::optional(fitting.front().peer) : std::nullopt;
  }

  bool has_window(const Listed& app, Deadline deadline) {
    try {
      std::vector<Found> found;
      add_windows(app, found, deadline);
      return std::ranges::any_of(found, [&](const Found& each) { return each.info.bounds || !is_all_x(); });
    } catch (const Error&) {
      return false;
    }
  }

  Environment environment_;
  std::shared_ptr<Display> display_;
  Registry registry_;
  std::map<std::string, std::shared_ptr<Application>> connected_;  // By peer.
  std::map<std::string, std::string> named_;
};

}  // namespace

std::unique_ptr<Desktop> make_desktop(const Environment& environment, Deadline deadline) {
  return std::make_unique<AtspiDesktop>(environment, deadline);
}

}  // namespace handrail::atspi
