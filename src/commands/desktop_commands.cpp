// Commands about a desktop's applications and windows.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/host.hpp"
#include "engine/handset.hpp"
#include "os/files.hpp"
#include "policy/policy.hpp"

namespace handrail {
namespace {

// In the order of WindowChange::Kind, each with its past tense.
constexpr auto window_changes = std::to_array<std::pair<std::string_view, std::string_view>>({{"focus", "focused"},
                                                                                              {"close", "closed"},
                                                                                              {"minimize", "minimized"},
                                                                                              {"maximize", "maximized"},
                                                                                              {"restore", "restored"},
                                                                                              {"move", "moved"},
                                                                                              {"resize", "resized"}});

Desktop& desktop_of(const Context& context) {
  if (context.request.policy) refuse_on(context.request.policy->objection_to_desktop());
  std::unique_ptr<Desktop>& desktop = context.session.desktop;
  const Environment& environment = context.request.environment;
  if (!desktop || !desktop->serves(environment)) {
    desktop = context.host.backends().desktop(environment, context.deadline);
    ++context.session.desktop_number;
  }
  return *desktop;
}

void bind(const Context& context, const DesktopTarget& target) {
  Session& session = context.session;
  const Hash source = mix(mix(hash_of(target.app), hash_of(target.window)), session.desktop_number);
  if (!session.is_bound_to(source)) session.bind_other(session.desktop->bind(target, context.deadline), source);
}

JsonObject window_json(const WindowInfo& window) {
  JsonObject json{{"id", window.id},
                  {"title", window.title},
                  {"app", window.app},
                  {"pid", window.pid},
                  {"focused", window.is_focused}};
  if (window.bounds) json["bounds"] = rect_json(*window.bounds);
  return json;
}

std::string window_line(const WindowInfo& window) {
  const Rect box = window.bounds.value_or(Rect());
  return fmt::format("{} {} of {}{}{}", window.id, quote_brief(window.title), quote_brief(window.app),
                     box.empty() ? "" : fmt::format(" [box={},{},{},{}]", box.x, box.y, box.width, box.height),
                     window.is_focused ? " [focused]" : "");
}

Reply apps(Context& context) {
  if (context.session.handset() != nullptr) return list_device_apps(context);
  std::vector<std::string> lines;
  JsonArray data;
  for (const auto& [name, pid, windows, responds, id] : desktop_of(context).apps(context.deadline)) {
    lines.push_back(fmt::format("{} process {}, {}", quote_brief(name), pid,
                                responds ? count_of(static_cast<std::size_t>(windows), "window") : "not responding"));
    data.push_back({{"name", name}, {"pid", pid}, {"windows", windows}, {"responds", responds}});
  }
  return {lines.empty() ? "no applications" : join(lines, "\n"), std::move(data)};
}

Reply windows(Context& context) {
  std::vector<std::string> lines;
  JsonArray data;
  for (const WindowInfo& window : desktop_of(context).windows(context.args.text("app"), context.deadline)) {
    lines.push_back(window_line(window));
    data.emplace_back(window_json(window));
  }
  for (const AppInfo& app :
       context.args.has("app") ? std::vector<AppInfo>() : desktop_of(context).apps(context.deadline)) {
    if (!app.responds)
      lines.push_back(fmt::format("! {} is not responding, so its windows may be missing", quote_brief(app.name)));
  }
  return {lines.empty() ? "no windows" : join(lines, "\n"), std::move(data)};
}

DesktopTarget launch_on_desktop(const Context& context) {
  const Request& request = context.request;
  Launching launching{context.args.text("program"), context.args.texts("arguments"), request.folder,
                      request.environment, request.policy != nullptr};
  // An option could make any application run a command.
  for (std::string& argument : launching.arguments) {
    if (request.policy)
      refuse_on(request.policy->objection_to_path(argument = os::absolute_path(argument, request.folder)));
  }
  return desktop_of(context).launch(launching, context.deadline);
}

Reply launch(Context& context) {
  if (Handset* const handset = context.session.handset()) {
    if (!context.args.texts("arguments").empty())
      misuse(command_named("launch"), "An Android application takes no arguments");
    handset->launch(context.args.text("program"), context.deadline);
  } else {
    bind(context, launch_on_desktop(context));
  }
  context.session.backend().settle(context.deadline.sparing(Millis(2000)));
  return snapshot(context.session, snapshot_options(context), context.deadline);
}

Reply quit(Context& context) {
  const AppInfo app = desktop_of(context).quit(context.args.text("app"), context.args.flag("force"), context.deadline);
  return {fmt::format("{} (process {}) has quit", quote_brief(app.name), app.pid),
          JsonObject{{"name", app.name}, {"pid", app.pid}}};
}

Reply window(Context& context) {
  const Args& args = context.args;
  const std::string action = args.text("action");
  const bool takes_numbers = action == "move" || action == "resize";
  if (takes_numbers != args.has("x") || takes_numbers != args.has("y") ||
      (action == "resize" && std::min(args.integer("x"), args.integer("y")) < 1))
    misuse(command_named("window"), "`move` takes x and y, `resize` a width and a height, and the others nothing");
  if (!context.session.backend().is_on_desktop())
    throw Error(Code::action_not_supported, "This session's target is not on the desktop", "Pass --app or --window.");
  context.session.look({.is_sketch = true}, context.deadline);
  const std::string id = context.session.backend().front_window().value().id;
  Desktop& desktop = *context.session.desktop;
  const auto look = [&] {
    const std::vector<WindowInfo> all = desktop.windows("", context.deadline);
    const auto found = std::ranges::find(all, id, &WindowInfo::id);
    if (found == all.end())
      throw Error(Code::window_not_found, "The window has closed", "`windows` lists those that are open.");
    return *found;
  };
  WindowInfo info = look();
  const auto* const change =
      std::ranges::find(window_changes, action, &std::pair<std::string_view, std::string_view>::first);
  if (change == window_changes.end()) return {window_line(info), window_json(info)};
  const auto kind = static_cast<WindowChange::Kind>(change - window_changes.begin());
  desktop.change_window(id, {kind, args.integer("x"), args.integer("y")}, context.deadline);
  if (kind != WindowChange::Kind::close) info = look();
  return {fmt::format("{} {}", change->second, window_line(info)), window_json(info)};
}

}  // namespace

void bind_desktop(const Context& context) {
  const Args& args = context.args;
  DesktopQuery query{args.text("app"), args.text("window")};
  if ((args.has("app") && trim(query.app).empty()) || (args.has("window") && trim(query.window).empty()))
    throw Error(Code::invalid_args, "--app or --window is empty", "`apps` and `windows` list what they take.");
  if (query.app.empty() && query.window.empty()) {
    if (!context.request.wants_desktop || (context.session.has_target() && context.session.backend().is_on_desktop()))
      return;
    // With no target there can be no ref of the desktop's, whichever window has the focus.
    if (parse_ref(args.text("ref")))
      throw Error(Code::element_not_found, "There is no ref " + printable(args.text("ref")),
                  "Run `snapshot --app NAME` for refs.");
    query.window = focused_window;
  }
  if (args.has("file"))
    throw Error(Code::invalid_args, "--file is another target than --app or --window", "Pass one of them.");
  bind(context, desktop_of(context).resolve(query, context.deadline));
}

std::vector<Command> desktop_commands() {
  constexpr std::string_view area = "Desktop";
  std::vector<std::string_view> changes;
  std::ranges::transform(window_changes, std::back_inserter(changes),
                         &std::pair<std::string_view, std::string_view>::first);
  return {
      {.name = "apps",
       .area = area,
       .summary = "List the desktop's applications, or those that the session's Android device can launch.",
       .params = {device_param()},
       .example = "apps",
       .effect = Effect::reads,
       .may_launch = true,
       .run = apps},
      {.name = "windows",
       .area = area,
       .summary = "List the desktop's windows, with their ids.",
       .params = {{"app", Type::text, Place::optional, "Only this application's."}},
       .example = "windows",
       .effect = Effect::reads,
       .may_launch = true,
       .run = windows},
      {.name = "launch",
       .area = area,
       .summary = "Start an application with its accessibility on, make it the target, and show its snapshot.",
       .params = with_snapshot_params(
           {{"program", Type::text, Place::required,
             "A program's name or path, or an application's name in the desktop's menu. On Android: a package, a part "
             "of its name, or package/activity."},
            {"arguments", Type::texts, Place::optional, "For the program. Those with a dash go after `--`."},
            device_param()}),
       .example = "launch gtk3-demo",
       .timeout = Millis(30'000),
       .may_launch = true,
       .run = launch},
      {.name = "window",
       .area = area,
       .summary = "Show the target's front window, or ask the window manager to change it.",
       .params = {{"action", Type::text, Place::optional, "What to do with it.", changes},
                  {"x", Type::integer, Place::optional, "For `move`, from the left; for `resize`, the width."},
                  {"y", Type::integer, Place::optional, "For `move`, from the top; for `resize`, the height."}},
       .example = "window resize 800 600",
       .takes_target = true,
       .run = window},
      {.name = "quit",
       .area = area,
       .summary = "Close an application's windows, and wait for it to end.",
       .params = {{"app", Type::text, Place::required, "Its name or process id."},
                  {"force", Type::flag, Place::option, "Kill it instead. Unsaved work is lost."}},
       .example = "quit gtk3-demo",
       .may_launch = true,
       .run = quit},
  };
}

}  // namespace handrail
