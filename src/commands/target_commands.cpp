// Commands that choose what a session looks at.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/address.hpp"
#include "commands/areas.hpp"
#include "commands/host.hpp"
#include "commands/output_file.hpp"
#include "os/files.hpp"
#include "policy/policy.hpp"

namespace handrail {
namespace {

constexpr Millis load_timeout{15'000};
constexpr int state_version = 1;
constexpr int max_viewport_side = 10'000;

std::optional<std::pair<int, int>> viewport_of(const Context& context) {
  if (!context.args.has("viewport")) return std::nullopt;
  const std::string text = ascii_lower(context.args.text("viewport"));
  const auto sides = split(text, 'x');
  const auto side = [&](std::size_t at) { return sides.size() == 2 ? parse_integer(sides[at]).value_or(0) : 0; };
  if (std::min(side(0), side(1)) < 1 || std::max(side(0), side(1)) > max_viewport_side) {
    throw Error(
        Code::invalid_args,
        fmt::format("--viewport takes WIDTHxHEIGHT, each up to {}, not {}", max_viewport_side, quote_brief(text)),
        "For example: --viewport 1280x720.");
  }
  return std::pair(static_cast<int>(side(0)), static_cast<int>(side(1)));
}

std::string url_given(const Context& context) {
  const Request& request = context.request;
  return context.args.has("url") ? url_for(context.args.text("url"), request.folder, request.policy.get()) : "";
}

Json read_state(const std::string& path) {
  constexpr auto advice = "Pass a file written by `state save`.";
  Json state = parse_json_file(os::read_file(path), path, advice);
  // Browsers' extensions export a bare list, in their own words.
  if (state.is_array()) {
    for (Json& cookie : state.get_array()) {
      if (!cookie.is_object()) continue;
      JsonObject& members = cookie.get_object();
      if (members.contains("expirationDate")) members["expires"] = Json(members["expirationDate"]);
      const std::string site = ascii_lower(string_at(cookie, "sameSite"));
      members.erase("sameSite");
      if (site == "lax" || site == "strict") members["sameSite"] = site == "lax" ? "Lax" : "Strict";
      if (site == "none" || site == "no_restriction") members["sameSite"] = "None";
    }
    state = JsonObject{{"cookies", state}};
  }
  const auto reject = [&](std::string_view why) {
    return Error(Code::file_error, fmt::format("{} {}", printable(path), why), advice);
  };
  if (number_at(state, "version") > state_version) throw reject("was saved by a newer handrail");
  if (!member(state, "cookies").is_array() && !member(state, "origins").is_array())
    throw reject("has neither cookies nor origins");
  for (const Json& saved : array_at(state, "origins")) {
    const std::string_view origin = string_at(saved, "origin");
    if (!origin.starts_with("http://") && !origin.starts_with("https://"))
      throw reject("has the bad origin " + quote_brief(origin));
  }
  return state;
}

Reply open(Context& context) {
  const Args& args = context.args;
  if (!args.has("url") && !args.has("cdp") && context.request.browser.cdp.empty())
    misuse(command_named("open"), "`open` needs a URL, a host or a file");
  const std::string url = url_given(context);
  const auto viewport = viewport_of(context);
  const Json state = args.has("state") ? read_state(args.text("state")) : Json();
  Browsing& browser = ensure_browser(context);
  if (viewport) browser.set_viewport(viewport->first, viewport->second, context.deadline);
  if (url.empty() || !state.is_null()) browser.navigate("", context.deadline);
  if (!state.is_null()) browser.import_storage(state, context.deadline);
  if (!url.empty()) browser.navigate(url, context.deadline);
  return arrive(context.session, snapshot_options(context), context.deadline);
}

Reply viewport(Context& context) {
  const auto [width, height] = viewport_of(context).value();
  context.session.browsing().set_viewport(width, height, context.deadline);
  const Rect now = context.session.look({.bounds = true}, context.deadline)->tree[0].bounds.value_or(Rect());
  return {fmt::format("the viewport is {}x{}", now.width, now.height),
          JsonObject{{"width", now.width}, {"height", now.height}}};
}

template <int Steps>
Reply travel(Context& context) {
  Browsing& browser = context.session.browsing();
  Steps == 0 ? browser.reload(context.deadline) : browser.traverse_history(Steps, context.deadline);
  return arrive(context.session, snapshot_options(context), context.deadline);
}

Reply tabs(Context& context) {
  std::vector<std::string> lines;
  JsonArray data;
  for (const auto& [number, id, title, url, current, last_use] : context.session.browsing().tabs(context.deadline)) {
    lines.push_back(fmt::format("{} {} {}{}", number, quote_brief(title), printable(abbreviate(url, 300)),
                                current ? " [current]" : ""));
    data.push_back(
        {{"tab", number}, {"id", id}, {"title", title}, {"url", url}, {"current", current}, {"last_use", last_use}});
  }
  return {join(lines, "\n"), std::move(data)};
}

TabInfo current_tab(const Context& context) {
  for (TabInfo& each : context.session.browsing().tabs(context.deadline)) {
    if (each.current) return std::move(each);
  }
  throw Error(Code::target_gone, "No tab is open", "Run `open URL`, or `tabs` and `tab N`.");
}

Reply tab(Context& context) {
  const Args& args = context.args;
  const std::string action = args.text("action");
  if (args.has("url") && action != "new")
    misuse(command_named("tab"), fmt::format("{} is not a tab's number", quote_brief(args.text("url"))));
  if (action.empty() && !args.has("number")) misuse(command_named("tab"), "`tab` needs a number, `new` or `close`");
  if (action == "close") {
    const int number = args.has("number") ? args.integer("number") : current_tab(context).number;
    context.session.browsing().close_tab(number, context.deadline);
    return tabs(context);
  }
  if (action == "new") {
    const std::string url = url_given(context);
    const bool was_running = context.session.has_browser();
    Browsing& browser = ensure_browser(context);
    // A browser that has just been started has a new tab already.
    if (was_running || !context.request.browser.cdp.empty()) browser.open_tab(context.deadline);
    browser.navigate(url, context.deadline);
  } else {
    context.session.browsing().switch_tab(args.integer("number"), context.deadline);
  }
  Reply reply = arrive(context.session, snapshot_options(context), context.deadline);
  if (reply.data.is_object()) {
    const TabInfo now = current_tab(context);
    reply.data.get_object()["tab"] = now.number;
    reply.data.get_object()["id"] = now.id;
  }
  return reply;
}

Reply state(Context& context) {
  const std::string path = context.args.text("path");
  const bool saves = context.args.text("action") == "save";
  Json stored;
  if (saves) {
    stored = context.session.browsing().export_storage(context.deadline);
    stored.as_object()["version"] = state_version;
    save_output(context, path, FileKind::state, to_json_text(stored) + "\n");
  } else {
    stored = read_state(path);
    ensure_browser(context).import_storage(stored, context.deadline);
  }
  const std::size_t cookies = array_at(stored, "cookies").size();
  const std::size_t origins = array_at(stored, "origins").size();
  return {fmt::format("{} {} and the storage of {} {} {}", saves ? "saved" : "loaded", count_of(cookies, "cookie"),
                      count_of(origins, "origin"), saves ? "to" : "from", printable(path)),
          JsonObject{{"path", path}, {"cookies", cookies}, {"origins", origins}}};
}

Reply sessions(Context& context) {
  std::vector<std::string> lines;
  JsonArray data;
  const PolicyPtr& policy = context.request.policy;
  for (const auto& [whole_name, title, url] : context.host.sessions()) {
    if (policy && !policy->reaches(whole_name)) continue;
    const bool is_inner = policy && !policy->own_session.empty() && whole_name != policy->own_session;
    const std::string name = whole_name.substr(is_inner ? policy->own_session.size() + 1 : 0);
    lines.push_back(fmt::format("{} {} {}", printable(name), quote_brief(title), printable(abbreviate(url, 300))));
    data.push_back({{"name", name}, {"title", title}, {"url", url}});
  }
  return {lines.empty() ? "no sessions" : join(lines, "\n"), std::move(data)};
}

Reply close(Context& context) {
  const bool was_open = context.session.has_target();
  context.session.close();
  const std::string& name = context.request.session;
  context.host.recorder_of(name).reset();
  return {fmt::format("{} {}", was_open ? "closed the session" : "nothing was open in the session", printable(name)),
          JsonObject{{"session", name}, {"closed", was_open}}};
}

}  // namespace

std::vector<Command> target_commands() {
  const Param discard{"discard", Type::flag, Place::option,
                      "Leave even a page that has unsaved work or waits on a question."};
  constexpr std::string_view area = "Targets";
  return {
      {.name = "open",
       .area = area,
       .summary = "Open a page, starting a browser if need be, and show its snapshot.",
       .params = with_snapshot_params(
           with_browser_params({{"url", Type::text, Place::optional,
                                 "A URL, a bare host or a file. With --cdp it may be left out, for the tab in front."},
                                {"viewport", Type::text, Place::option, "WIDTHxHEIGHT; 1280x720 by default."},
                                {"state", Type::path, Place::option, "Load cookies and storage from this file first."},
                                {"discard", Type::flag, Place::option,
                                 "Leave even unsaved work, and replace a running browser that has other options."}})),
       .example = "open examples/shop.html",
       .effect = Effect::browses,
       .timeout = load_timeout,
       .may_launch = true,
       .run = open},
      {.name = "back",
       .area = area,
       .summary = "Go back one page, and show it.",
       .params = with_snapshot_params({discard}),
       .example = "back",
       .effect = Effect::browses,
       .timeout = load_timeout,
       .run = travel<-1>},
      {.name = "forward",
       .area = area,
       .summary = "Go forward one page, and show it.",
       .params = with_snapshot_params({discard}),
       .example = "forward",
       .effect = Effect::browses,
       .timeout = load_timeout,
       .run = travel<1>},
      {.name = "reload",
       .area = area,
       .summary = "Load the page again, and show it.",
       .params = with_snapshot_params({discard}),
       .example = "reload",
       .effect = Effect::browses,
       .timeout = load_timeout,
       .run = travel<0>},
      {.name = "tabs",
       .area = area,
       .summary = "List the tabs.",
       .example = "tabs",
       .effect = Effect::reads,
       .run = tabs},
      {.name = "tab",
       .area = area,
       .summary = "Go to a tab and show it, open a new one, or close one.",
       .params = with_snapshot_params(
           {{"action", Type::text, Place::optional, "What to do instead of going to a tab.", {"new", "close"}},
            {"number",
             Type::integer,
             Place::optional,
             "The tab, from `tabs`. `close` takes the current one by default.",
             {},
             1},
            {"url", Type::text, Place::optional, "What a new tab opens."},
            discard}),
       .example = "tab 2",
       .effect = Effect::browses,
       .timeout = load_timeout,
       .may_launch = true,
       .run = tab},
      {.name = "viewport",
       .area = area,
       .summary = "Change the size of the browser's viewport.",
       .params = {{"viewport", Type::text, Place::required, "WIDTHxHEIGHT."}},
       .example = "viewport 390x844",
       .effect = Effect::browses,
       .run = viewport},
      {.name = "state",
       .area = area,
       .summary = "Save cookies and storage to a file, or load them, so that a login is done once.",
       .params = {{"action", Type::text, Place::required, "Which way.", {"save", "load"}},
                  {"path", Type::path, Place::required, "The file. It is as secret as the logins in it."}},
       .example = "state save login.json",
       .timeout = load_timeout,
       .may_launch = true,
       .run = state},
      {.name = "sessions",
       .area = area,
       .summary = "List the sessions that have something open.",
       .example = "sessions",
       .effect = Effect::reads,
       .reach = Reach::daemon,
       .run = sessions},
      {.name = "close",
       .area = area,
       .summary = "End the session and its browser. A browser reached with --cdp keeps running.",
       .example = "close",
       .effect = Effect::browses,
       .run = close},
  };
}

}  // namespace handrail
