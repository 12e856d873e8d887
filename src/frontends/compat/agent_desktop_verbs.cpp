#include "frontends/compat/agent_desktop_verbs.hpp"

#include <algorithm>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "engine/desktop.hpp"
#include "os/system_name.hpp"

namespace handrail::agent_desktop {
namespace {

constexpr int default_wait_ms = 30'000;
constexpr int pixels_per_line = 40;

Json given(const Call& call, std::string_view name) { return member(call.args, name); }

Json window_of(const Json& window) {
  JsonObject json{{"id", member(window, "id")},
                  {"title", member(window, "title")},
                  {"app_name", member(window, "app")},
                  {"pid", member(window, "pid")},
                  {"is_focused", member(window, "focused")}};
  if (member(window, "bounds").is_object()) json["bounds"] = member(window, "bounds");
  return json;
}

// A read without a target uses the focused window once the previous target has gone.
Json look(const Call& call, std::string_view command, JsonObject args) {
  try {
    return call.run(command, args);
  } catch (const Error& error) {
    if (!is_target_closed(error) || call.has("app") || call.has("window-id")) throw;
  }
  args["window"] = focused_window;
  return call.run(command, std::move(args));
}

Json snapshot(const Call& call) {
  if (call.has("surface") && call.text("surface") != "window" && call.text("surface") != "focused")
    throw Error(Code::action_not_supported, "--surface is not needed here",
                "Leave it out: open menus and dialogs are in an application's snapshot.");
  const Json depth = call.has("skeleton") && !call.has("max-depth") ? Json(3) : given(call, "max-depth");
  Json data = look(call, "snapshot",
                   {{"interactive", call.has("interactive-only")},
                    {"depth", depth},
                    {"root", given(call, "root")},
                    {"full", call.has("full")}});
  int refs = 0;
  for (std::vector<Json*> pending{&data.at("tree")}; !pending.empty();) {
    JsonObject& node = pending.back()->as_object();
    pending.pop_back();
    refs += node.contains("ref_id") ? 1 : 0;
    if (!call.has("include-bounds")) node.erase("bounds");
    if (node["name"] == Json("")) node.erase("name");
    if (!node.contains("children")) continue;
    for (Json& child : node["children"].as_array()) pending.push_back(&child);
  }
  const Json& window = member(data, "window");
  JsonObject shaped{{"app", member(data, "app")}, {"window", window}, {"ref_count", refs}};
  shaped["tree"] = std::move(data.at("tree"));
  return shaped;
}

Json find(const Call& call) {
  const bool has_filter = call.has("role") || call.has("name") || call.has("text") || call.has("value");
  const Json text = call.has("text") ? given(call, "text") : given(call, "value");
  JsonArray matches = look(call, "find",
                           {{"role", given(call, "role")},
                            {"name", has_filter ? given(call, "name") : Json()},
                            {"text", has_filter ? text : Json("")},
                            {"exact", call.has("exact")},
                            {"root", given(call, "root")}})
                          .as_array();
  const auto lacks_value = [&](const Json& match) {
    return !contains(comparable(string_at(match, "value")), comparable(call.text("value")));
  };
  matches.erase(std::remove_if(matches.begin(), matches.end(), lacks_value), matches.end());
  for (Json& match : matches) {
    const std::optional<Role> role = role_named(string_at(match, "role"));
    match.as_object()["interactive"] = role && is(*role, control);
  }
  const auto number = [&](std::string_view name) {
    const long long value = parse_integer(call.text(name)).value_or(-1);
    if (value < 0) throw Error(Code::invalid_args, fmt::format("--{} takes a whole number", name), "Count from 0.");
    return static_cast<std::size_t>(value);
  };
  if (call.has("limit")) matches.resize(std::min(matches.size(), number("limit")));
  if (call.has("count")) return JsonObject{{"count", matches.size()}};
  if (!call.has("first") && !call.has("last") && !call.has("nth")) return matches;
  const std::size_t at = call.has("nth") ? number("nth") : (call.has("last") ? matches.size() - 1 : 0);
  return JsonObject{{"match", at < matches.size() ? matches[at] : Json()}};
}

Json get(const Call& call) {
  return call.run("get",
                  {{"ref", given(call, "ref")}, {"property", call.has("property") ? given(call, "property") : "text"}});
}

Json is_in(const Call& call) {
  return call.run("is",
                  {{"ref", given(call, "ref")}, {"state", call.has("property") ? given(call, "property") : "visible"}});
}

Json screenshot(const Call& call) {
  if (call.has("path"))
    return JsonObject{{"path", member(look(call, "screenshot", {{"path", given(call, "path")}}), "path")}};
  std::string png;
  const Dispatch keeping_image = [&](Request request) {
    request.takes_images = true;
    CliOutput output = call.dispatch(std::move(request));
    if (!output.images.empty()) png = std::move(output.images.front());
    return output;
  };
  Json data = look({call.verb, call.args, keeping_image}, "screenshot", {});
  data.as_object()["data"] = encode_base64(png);
  return data;
}

Json acted(const Call& call, std::string_view command, JsonObject args = {}, std::string_view action = "") {
  args["ref"] = given(call, "ref");
  const std::optional<Ref> asked = parse_ref(call.text("ref"));
  Json data = call.run(command, std::move(args));
  JsonObject& result = data.as_object();
  result["action"] = action.empty() ? replaced(call.verb, "-", "_") : std::string(action);
  Json* const state = result.if_contains("post_state");
  if (state == nullptr) return data;
  JsonArray& states = state->at("states").as_array();
  states.erase(std::remove(states.begin(), states.end(), Json("collapsed")), states.end());
  // handrail names the switch that it used; here it is the group or the outline that was asked for.
  if (asked && result["ref_id"] != Json(ref_id(*asked))) {
    try {
      state->as_object()["role"] = member(call.run("get", {{"ref", ref_id(*asked)}, {"property", "role"}}), "value");
      result["ref_id"] = ref_id(*asked);
    } catch (const Error& error) {
      if (error.code != Code::stale_ref) throw;
    }
  }
  return data;
}

Json same(const Call& call) { return acted(call, call.verb); }

Json scroll(const Call& call) {
  const long long lines = call.has("amount") ? parse_integer(call.text("amount")).value_or(0) : 3;
  return acted(call, "scroll",
               {{"direction", call.has("direction") ? given(call, "direction") : "down"},
                {"pixels", std::clamp(lines, 0LL, 100'000LL) * pixels_per_line}});
}

Json press(const Call& call) {
  // Other systems have Control where macOS has Command.
  const std::string_view command_key = os::system_name() == "macos" ? "Meta" : "ctrl";
  std::vector<std::string> keys;
  const std::string combo = call.text("combo");
  for (const std::string_view key : split(combo, '+'))
    keys.emplace_back(ascii_lower(key) == "cmd" || ascii_lower(key) == "command" ? command_key : key);
  if (ascii_lower(combo) == "cmd+q" || ascii_lower(combo) == "cmd+shift+q")
    throw Error(Code::invalid_args, quote_brief(combo) + " would quit the application", "Use `close-app`.");
  Json data = call.run("press", {{"key", join(keys, "+")}});
  data.as_object()["action"] = "press_key";
  return data;
}

Json unsupported(const Call& call) {
  throw Error(Code::platform_not_supported,
              fmt::format("handrail has no `{}`{}", call.verb,
                          call.verb == "hover" || call.verb == "drag" ? " by coordinates" : ""),
              "It acts on elements only: pass a ref to `click`, `hover`, `drag`, `press` or `set-value`.");
}

Json hover(const Call& call) {
  if (!call.has("ref")) return unsupported(call);
  Json data = same(call);
  data.as_object()["hovered"] = true;
  return data;
}

Json drag(const Call& call) {
  if (call.has("from-xy") || call.has("to-xy")) return unsupported(call);
  Json data = call.run("drag", {{"ref", given(call, "from")}, {"to", given(call, "to")}});
  data.as_object()["dragged"] = true;
  return data;
}

Json list_windows(const Call& call) {
  JsonArray windows = call.run("windows", {{"app", given(call, "app")}}).as_array();
  for (Json& window : windows) window = window_of(window);
  return windows;
}

Json wait_for_window(const Call& call, Deadline deadline) {
  for (const auto start = Clock::now(); !deadline.passed(); deadline.within(poll_interval).await()) {
    for (const Json windows = call.run("windows"); const Json& window : array_of(windows)) {
      if (!contains(comparable(string_at(window, "title")), comparable(call.text("window")))) continue;
      return JsonObject{{"found", true},
                        {"elapsed_ms", std::chrono::duration_cast<Millis>(Clock::now() - start).count()},
                        {"window", window_of(window)}};
    }
  }
  throw Error(Code::timeout, fmt::format("No window {} came in time", quote_brief(call.text("window"))),
              "`list-windows` shows those that are open.");
}

Json wait(const Call& call) {
  if (call.has("notification")) return unsupported(call);
  if (call.has("ms"))
    return data_in(
        call.dispatch({.command = "wait", .args = {{"ms", given(call, "ms")}}, .session = "", .format = Format::json}));
  const Json timeout = call.has("timeout") ? given(call, "timeout") : Json(default_wait_ms);
  if (call.has("window"))
    return wait_for_window(call, Deadline(Millis(parse_integer(call.text("timeout")).value_or(default_wait_ms))));
  const bool is_menu = call.has("menu") || call.has("menu-closed");
  return call.run("wait", {{"ref", is_menu ? Json("menu") : given(call, "element")},
                           {"text", given(call, "text")},
                           {"gone", call.has("menu-closed")},
                           {"timeout", timeout}});
}

Json change_window(const Call& call, std::string_view action, std::string_view done, const char* x = "",
                   const char* y = "") {
  call.run("window", {{"action", action}, {"x", given(call, x)}, {"y", given(call, y)}});
  JsonObject data{{done, true}};
  for (const char* side : {x, y}) {
    if (call.has(side)) data[side] = parse_integer(call.text(side)).value_or(0);
  }
  return data;
}

Json permissions(const Call& call) {
  try {
    call.run("apps");
    return JsonObject{{"granted", true}};
  } catch (const Error& error) {
    return JsonObject{{"granted", false}, {"suggestion", error.message + ". " + error.suggestion}};
  }
}

}  // namespace

std::string Call::text(std::string_view name) const {
  const Json& value = member(args, name);
  return value.is_string() || value.is_null() ? std::string(string_of(value)) : to_json_text(value);
}

Json Call::run(std::string_view command, JsonObject given) const {
  if ((command_named(command).targets & by_app) != 0) {
    given.emplace("app", member(args, "app"));
    given.emplace("window", member(args, "window-id"));
  }
  given.emplace("timeout", member(args, "timeout"));
  return data_in(dispatch(
      {.command = std::string(command), .args = std::move(given), .format = Format::json, .wants_desktop = true}));
}

const std::vector<Verb>& verbs() {
  static const std::vector<Verb> table = [] {
    std::vector<Verb> all{
        {"snapshot", "", "max-depth surface root", "interactive-only include-bounds compact skeleton full", snapshot},
        {"find", "", "role name value text nth limit root", "count first last exact", find},
        {"get", "ref property", "", "", get},
        {"is", "ref property", "", "", is_in},
        {"screenshot", "path", "", "", screenshot},
        {"double-click", "ref", "", "", [](const Call& call) { return acted(call, "click", {{"count", 2}}); }},
        {"triple-click", "ref", "", "", [](const Call& call) { return acted(call, "click", {{"count", 3}}); }},
        {"right-click", "ref", "", "", [](const Call& call) { return acted(call, "menu"); }},
        {"focus", "ref", "", "", [](const Call& call) { return acted(call, "focus", {}, "set_focus"); }},
        {"clear", "ref", "", "", [](const Call& call) { return acted(call, "fill", {{"text", ""}}); }},
        {"type", "ref text", "", "",
         [](const Call& call) { return acted(call, "type", {{"text", given(call, "text")}}, "type_text"); }},
        {"set-value", "ref value", "", "",
         [](const Call& call) { return acted(call, "fill", {{"text", given(call, "value")}}); }},
        {"select", "ref value", "", "",
         [](const Call& call) { return acted(call, "select", {{"options", given(call, "value")}}); }},
        {"scroll-to", "ref", "", "", [](const Call& call) { return acted(call, "scroll"); }},
        {"scroll", "ref", "direction amount", "", scroll},
        {"press", "combo", "", "", press},
        {"hover", "ref", "xy duration", "", hover},
        {"drag", "", "from to from-xy to-xy duration", "", drag},
        {"wait", "ms", "element window text", "menu menu-closed notification", wait},
        {"launch", "program", "", "",
         [](const Call& call) {
           call.run("launch", {{"program", given(call, call.has("program") ? "program" : "app")}, {"max-refs", 1}});
           return window_of(Call{call.verb, JsonObject(), call.dispatch}.run("window"));
         }},
        {"close-app", "app", "", "force",
         [](const Call& call) -> Json {
           call.run("quit", {{"app", given(call, "app")}, {"force", call.has("force")}});
           return JsonObject{{"app", given(call, "app")}, {"closed", true}};
         }},
        {"list-apps", "", "", "", [](const Call& call) -> Json { return JsonObject{{"apps", call.run("apps")}}; }},
        {"list-windows", "", "", "", list_windows},
        {"focus-window", "", "title", "",
         [](const Call& call) -> Json {
           return JsonObject{
               {"focused",
                window_of(call.run("window", {{"action", "focus"},
                                              {"window", given(call, call.has("title") ? "title" : "window-id")}}))}};
         }},
        {"resize-window", "", "width height", "",
         [](const Call& call) { return change_window(call, "resize", "resized", "width", "height"); }},
        {"move-window", "", "x y", "", [](const Call& call) { return change_window(call, "move", "moved", "x", "y"); }},
        {"minimize", "", "", "", [](const Call& call) { return change_window(call, "minimize", "minimized"); }},
        {"maximize", "", "", "", [](const Call& call) { return change_window(call, "maximize", "maximized"); }},
        {"restore", "", "", "", [](const Call& call) { return change_window(call, "restore", "restored"); }},
        {"permissions", "", "", "request", permissions},
        {"status", "", "", "",
         [](const Call& call) -> Json {
           return JsonObject{
               {"platform", os::system_name()}, {"version", release_version()}, {"permissions", permissions(call)}};
         }},
        {"version", "", "", "",
         [](const Call& /*call*/) -> Json {
           return JsonObject{{"version", release_version()}, {"os", os::system_name()}};
         }},
        {"batch", "steps", "", "stop-on-error", nullptr},
    };
    for (const char* name : {"click", "toggle", "check", "uncheck", "expand", "collapse"})
      all.push_back({name, "ref", "", "", same});
    for (const char* name : {"key-down", "key-up", "mouse-move", "mouse-down", "mouse-up", "mouse-click",
                             "clipboard-get", "clipboard-set", "clipboard-clear", "list-surfaces", "list-notifications",
                             "dismiss-notification", "dismiss-all-notifications", "notification-action"}) {
      all.push_back({name, "first second", "xy button count text limit", "", unsupported});
    }
    return all;
  }();
  return table;
}

bool is_supported(const Verb& verb) { return verb.run != unsupported; }

}  // namespace handrail::agent_desktop
