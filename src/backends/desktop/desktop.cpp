#include "backends/desktop/desktop.hpp"

#include <fmt/core.h>

#include <set>

#include "backends/desktop/backend.hpp"
#include "backends/desktop/hands.hpp"
#include "backends/desktop/naming.hpp"
#include "base/text.hpp"
#include "os/process.hpp"

namespace handrail::desktop {
namespace {

constexpr Millis window_patience{1500};
constexpr Millis launch_poll{50};
// How long a new window is waited for before an instance that was already running is taken for the answer.
constexpr Millis handover_patience{2000};
constexpr Millis quit_patience{3000};
constexpr std::string_view id_mark = ":";

// "notepad" of C:\Windows\notepad.exe, and "textedit" of TextEdit.app.
std::string stem_of(std::string_view program) {
  std::string stem = comparable(program.substr(program.find_last_of("/\\") + 1));
  if (stem.ends_with(".exe") || stem.ends_with(".app") || stem.ends_with(".lnk")) stem.resize(stem.size() - 4);
  return stem;
}

class PlatformDesktop : public Desktop {
 public:
  PlatformDesktop(std::shared_ptr<Platform> platform, Environment environment)
      : platform_(std::move(platform)), environment_(std::move(environment)) {}

  bool serves(const Environment& /*environment*/) override { return true; }
  std::string name() const override { return os::host_name(); }
  std::vector<AppInfo> apps(Deadline deadline) override { return platform_->apps(deadline); }
  std::vector<InstalledApp> installed(Deadline /*deadline*/) override { return platform_->installed(environment_); }

  InstalledApp default_browser(Deadline /*deadline*/) override {
    if (std::optional<InstalledApp> browser = platform_->default_browser()) return std::move(*browser);
    throw Error(Code::app_not_found, "No browser is set as the default", "Choose one in the system's settings.");
  }

  std::vector<WindowInfo> windows(const std::string& app, Deadline deadline) override {
    if (!app.empty()) return windows_of(app_named(app, deadline), deadline);
    std::vector<WindowInfo> found;
    for (const AppInfo& each : apps(deadline))
      std::ranges::move(windows_if_any(each, deadline), std::back_inserter(found));
    return found;
  }

  DesktopTarget resolve(const DesktopQuery& query, Deadline deadline) override {
    if (query.window.empty()) return {app_named(query.app, deadline).id};
    const std::vector<WindowInfo> all = windows(query.app, deadline);
    const WindowInfo& window = all[window_meant(all, query.window)];
    return {window.app_id, window.id};
  }

  std::unique_ptr<Backend> bind(const DesktopTarget& target, Deadline deadline) override {
    return make_backend(platform_, app_named(target.app, deadline), target.window);
  }

  DesktopTarget launch(const Launching& launching, Deadline deadline) override {
    const std::string stem = stem_of(launching.program);
    const std::vector<InstalledApp> listed = best_of<InstalledApp>(
        platform_->installed(launching.environment), {[&](const InstalledApp& each) {
          return each.program == launching.program || comparable(each.name) == comparable(launching.program);
        }});
    if (listed.empty() && launching.only_installed) reject_program(launching.program, true);
    std::set<std::string> known;
    for (const WindowInfo& window : windows("", deadline)) known.insert(window.id);
    const int pid = platform_->start(listed.empty() ? launching.program : listed.front().program, launching, deadline);
    const Deadline patience = deadline.sparing(Millis(2500));
    for (const Deadline handover(handover_patience); !patience.passed(); patience.within(launch_poll).await()) {
      // A launcher often starts another process and ends, or hands its work to one that is running.
      const bool has_handed_over = handover.passed() && (pid == 0 || !platform_->is_running({.name = "", .pid = pid}));
      const auto is_own = [&](const WindowInfo& each) { return each.pid == pid || stem_of(each.app) == stem; };
      const std::vector<WindowInfo> fitting = best_of<WindowInfo>(
          windows("", deadline),
          {[&](const WindowInfo& each) { return !known.contains(each.id) && is_own(each); },
           [&](const WindowInfo& each) { return has_handed_over && is_own(each); },
           [&](const WindowInfo& each) { return has_handed_over && !known.contains(each.id) && each.focused; }});
      if (!fitting.empty()) return {(named_[launching.program] = app_named(fitting.front().app_id, deadline)).id};
    }
    report_no_window_shown(launching.program);
  }

  void change_window(const std::string& id, const WindowChange& change, Deadline deadline) override {
    const DesktopTarget target = resolve({"", id}, deadline);
    const AppInfo app = app_named(target.app, deadline);
    for (const Window& window : platform_->windows(app, deadline)) {
      if (window.info.id == target.window && !desktop::change_window(*platform_, app, window, change, deadline))
        report_unchanged(window.info.title);
    }
  }

  AppInfo quit(const std::string& name, bool by_force, Deadline deadline) override {
    AppInfo app = app_named(name, deadline);
    platform_->ask_to_quit(app, by_force, deadline);
    for (const Deadline patience = deadline.within(quit_patience); platform_->is_running(app);
         patience.within(launch_poll).await()) {
      if (patience.passed()) report_still_running(app.name);
    }
    return app;
  }

 private:
  std::vector<WindowInfo> windows_of(const AppInfo& app, Deadline deadline) {
    std::vector<WindowInfo> found;
    for (Window& window : platform_->windows(app, deadline)) {
      if (window.kind == Window::Kind::normal) found.push_back(std::move(window.info));
    }
    return found;
  }

  // One that is frozen must not hide the others.
  std::vector<WindowInfo> windows_if_any(const AppInfo& app, Deadline deadline) {
    try {
      return windows_of(app, deadline.within(window_patience));
    } catch (const Error& error) {
      if (error.code != Code::timeout && !is_closure(error)) throw;
      return {};
    }
  }

  // A name keeps meaning the application that it first meant, for as long as that runs.
  AppInfo app_named(const std::string& name, Deadline deadline) {
    std::erase_if(named_, [&](const auto& entry) { return !platform_->is_running(entry.second); });
    if (const auto known = named_.find(name); known != named_.end()) return known->second;
    const std::vector<AppInfo> all = apps(deadline);
    const std::vector<AppInfo> fitting = best_of<AppInfo>(
        all, {[&](const AppInfo& each) { return each.id == name || comparable(each.name) == comparable(name); },
              [&](const AppInfo& each) {
                return std::to_string(each.pid) == name || comparable(each.name) == stem_of(name);
              }});
    if (fitting.size() > 1) report_twins(name, fitting);
    if (fitting.empty() && name.starts_with(id_mark)) report_quit();
    if (fitting.empty())
      throw Error(Code::app_not_found, "There is no application " + quote_brief(name),
                  fmt::format("Running: {}. `launch` starts one.", all.empty() ? "none" : names_of(all)));
    return named_[fitting.front().id] = named_[name] = fitting.front();
  }

  std::shared_ptr<Platform> platform_;
  Environment environment_;
  std::map<std::string, AppInfo> named_;
};

}  // namespace

std::unique_ptr<Desktop> make_desktop(std::shared_ptr<Platform> platform, const Environment& environment) {
  return std::make_unique<PlatformDesktop>(std::move(platform), environment);
}

}  // namespace handrail::desktop
