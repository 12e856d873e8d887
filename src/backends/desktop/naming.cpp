#include "backends/desktop/naming.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace handrail::desktop {
namespace {

template <typename Each>
std::string listing(const std::vector<Each>& all, const auto& describe) {
  std::vector<std::string> parts;
  for (const Each& each : std::span(all).first(std::min<std::size_t>(all.size(), 20))) parts.push_back(describe(each));
  return join(parts, ", ");
}

}  // namespace

std::size_t window_meant(const std::vector<WindowInfo>& all, const std::string& query) {
  const std::string title = comparable(query);
  const bool is_id = query.starts_with("w-") || query == focused_window;
  const std::vector<WindowInfo> fitting = best_of<WindowInfo>(
      all, {[&](const WindowInfo& each) { return each.id == query || (query == focused_window && each.focused); },
            [&](const WindowInfo& each) { return !is_id && comparable(each.title) == title; },
            [&](const WindowInfo& each) { return !is_id && contains(comparable(each.title), title); }});
  if (fitting.size() == 1)
    return static_cast<std::size_t>(std::ranges::find(all, fitting[0].id, &WindowInfo::id) - all.begin());
  const auto describe = [](const WindowInfo& each) { return each.id + " " + quote_brief(each.title, 40); };
  if (!fitting.empty()) {
    throw Error(Code::ambiguous_target, fmt::format("{} fits {} windows", quote_brief(query), fitting.size()),
                fmt::format("Pass the id of one: {}.", listing(fitting, describe)));
  }
  throw Error(
      Code::window_not_found,
      query == focused_window ? "No window that can be read has the focus" : "There is no window " + quote_brief(query),
      all.empty() ? "None is open. `launch` starts an application."
                  : fmt::format("Pass --app, or one of these: {}.", listing(all, describe)));
}

std::string names_of(const std::vector<AppInfo>& apps) {
  return listing(apps, [](const AppInfo& each) { return quote_brief(each.name, 40); });
}

void report_twins(const std::string& name, const std::vector<AppInfo>& apps) {
  throw Error(Code::ambiguous_target, fmt::format("{} applications are called {}", apps.size(), quote_brief(name)),
              fmt::format("Pass a process id instead: {}.",
                          listing(apps, [](const AppInfo& each) { return std::to_string(each.pid); })));
}

void report_quit() { throw Error(Code::app_not_found, "The application has quit", "`apps` lists what is running."); }

void report_unchanged(std::string_view title) {
  throw Error(Code::action_failed, fmt::format("The window {} was asked, but has not done so", quote_brief(title)),
              "It may be asking a question, be maximized, or have a limit to its size. `windows` and `snapshot` show "
              "how things stand.");
}

void report_still_running(std::string_view name) {
  throw Error(Code::action_failed, quote_brief(name) + " was asked to close its windows, and is still running",
              "It may be asking a question: `snapshot --app` shows it. --force ends it without saving.");
}

void report_no_window_shown(std::string_view program) {
  throw Error(Code::timeout, quote_brief(program) + " is running, but has shown no window that can be read",
              "Run `apps` in a moment. If it never appears there, its toolkit has no accessibility.");
}

void report_modal(std::string_view title, std::string_view id) {
  throw Error(Code::dialog_open, fmt::format("The modal dialog {} is in the way", quote_brief(title)),
              fmt::format("Answer it first: `snapshot --window {}` shows it.", id));
}

void reject_selector() {
  throw Error(Code::action_not_supported, "A desktop application has no markup for a selector to match",
              "Use --root with a ref or a locator.");
}

void reject_files() {
  throw Error(Code::action_not_supported, "A desktop application takes files through its own dialog",
              "Open that dialog, `type` the path, and `press Enter`.");
}

void reject_hidden() {
  throw Error(Code::action_failed, "The element is hidden, so no input can reach it",
              "Open the menu, tab or section that holds it first.");
}

void reject_program(std::string_view name, bool only_installed) {
  if (only_installed) {
    throw Error(Code::policy_denied,
                "This server starts only applications of the desktop's menu, and it has no " + quote_brief(name),
                "Pass a name from that menu, or have the server's owner start it.");
  }
  throw Error(Code::app_not_found, "There is no program or installed application " + quote_brief(name),
              "Pass its name in the desktop's menu, or its path.");
}

Event window_opened(const std::string& id, const std::string& title, bool is_modal) {
  return {.type = "window",
          .text = fmt::format("the {} {} opened; `snapshot --window {}` goes there",
                              is_modal ? "modal dialog" : "window", quote_brief(title), id),
          .id = id,
          .title = std::string(title)};
}

}  // namespace handrail::desktop
