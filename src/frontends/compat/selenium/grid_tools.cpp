// The tools for the Grid and its sessions. With no Grid, a session is a local browser.

#include <algorithm>

#include "base/text.hpp"
#include "frontends/compat/selenium/call.hpp"

namespace handrail::selenium {
namespace {

constexpr std::size_t max_id_bytes = 60;

std::vector<std::string> sessions_with(State& state, const std::vector<std::string>& tags) {
  const std::scoped_lock lock(state.mutex);
  std::vector<std::string> ids;
  for (const auto& [id, session] : state.sessions) {
    if (tags.empty() || std::ranges::find_first_of(tags, session.tags) != tags.end()) ids.push_back(id);
  }
  return ids;
}

void require_session(Call& call, const std::string& id) {
  if (std::ranges::count(sessions_with(call.state, {}), id) == 0)
    throw Error(Code::target_gone, fmt::format("Session {} not found.", quote_brief(id)), "session_list shows them.");
}

std::string grid_status(Call& call) {
  const Json grid = call.run("grid");
  const int used = int_at(grid, "used");
  const int capacity = int_at(grid, "capacity");
  std::string text = fmt::format("Grid Status: {}\nMessage: {}\nCapacity: {}/{} slots used ({} available)",
                                 flag_at(grid, "ready") ? "READY" : "NOT READY", printable(string_at(grid, "message")),
                                 used, capacity, capacity - used);
  for (const Json& node : array_at(grid, "nodes")) {
    text += fmt::format("\n  Node {} ({}): {}/{} slots used, {}", printable(string_at(node, "address")),
                        printable(string_at(node, "state")), int_at(node, "used"), int_at(node, "capacity"),
                        to_json_text(member(node, "browsers")));
  }
  return text;
}

std::string session_create(Call& call) {
  if (call.flag("stealth", false))
    throw Error(Code::action_not_supported, "handrail does not hide that a browser is automated", "Leave out stealth.");
  return "Session created: " + create_session(call, call.text("sessionId"), {call.text("browser"), call.texts("tags")});
}

std::string session_select(Call& call) {
  const std::string id = call.text("sessionId");
  if (!id.empty()) require_session(call, id);
  const std::scoped_lock lock(call.state.mutex);
  call.session = call.state.selected = id;
  return id.empty() ? "No session is selected. The tools act on the default browser."
                    : fmt::format("Session {} selected. The tools now act on it.", quote(id));
}

std::string session_list(Call& call) {
  std::vector<std::string> lines;
  for (const std::string& id : sessions_with(call.state, call.texts("tags"))) {
    const std::scoped_lock lock(call.state.mutex);
    const auto found = call.state.sessions.find(id);
    if (found == call.state.sessions.end()) continue;
    const auto& [browser, tags] = found->second;
    lines.push_back(fmt::format("  {} ({}){}{}", id, browser.empty() ? "default browser" : printable(browser),
                                tags.empty() ? "" : " tags: " + printable(join(tags, ", ")),
                                id == call.state.selected ? " (selected)" : ""));
  }
  return lines.empty() ? "No active grid sessions."
                       : fmt::format("Active grid sessions ({}):\n{}", lines.size(), join(lines, "\n"));
}

std::string session_destroy(Call& call) {
  require_session(call, call.text("sessionId"));
  destroy_session(call, call.text("sessionId"));
  return fmt::format("Session {} destroyed.", quote(call.text("sessionId")));
}

std::string session_destroy_all(Call& call) {
  return fmt::format("Destroyed {} session(s).", destroy_sessions(call, call.texts("tags")));
}

}  // namespace

std::string create_session(Call& call, std::string id, const State::Session& about) {
  if (id.size() > max_id_bytes || printable(id) != id)
    reject(quote_brief(id) + " cannot name a session", fmt::format("Use up to {} printable characters.", max_id_bytes));
  JsonObject args{{"url", "about:blank"}};
  if (!about.browser.empty()) args["browser"] = about.browser;
  {
    const std::scoped_lock lock(call.state.mutex);
    for (const bool is_free = id.empty(); is_free && (id.empty() || call.state.sessions.contains(id));)
      id = fmt::format("grid-{}", ++call.state.last_session);
    if (!call.state.sessions.try_emplace(id, about).second)
      reject(fmt::format("Session {} already exists", quote(id)), "Pass another sessionId, or select that one.");
  }
  try {
    Call(nullptr, call.state, call.dispatch, id).run("open", std::move(args));
  } catch (const Error&) {
    destroy_session(call, id);
    throw;
  }
  return id;
}

void destroy_session(Call& call, const std::string& id) {
  call.dispatch({.command = "close", .sub_session = id});
  const std::scoped_lock lock(call.state.mutex);
  call.state.sessions.erase(id);
  call.state.last_snapshots.erase(id);
  if (call.state.selected == id) call.state.selected.clear();
}

std::size_t destroy_sessions(Call& call, const std::vector<std::string>& tags) {
  const std::vector<std::string> ids = sessions_with(call.state, tags);
  in_parallel(ids.size(), [&](std::size_t at) { destroy_session(call, ids[at]); });
  return ids.size();
}

std::vector<Tool> grid_tools() {
  constexpr Effect browses = Effect::browses;
  const Field tags{"tags?", "[string]", "Only sessions with any of these."};
  return {
      {"grid_status", "Show the Selenium Grid's status and capacity.", {}, Effect::reads, false, grid_status},
      {"session_create",
       "Start another browser, on the Grid if there is one. It is not selected.",
       {{"sessionId?", "string"},
        {"browser?", "string", "chrome, firefox, or any that the Grid has."},
        {"tags?", "[string]"},
        {"stealth?", "boolean"}},
       browses,
       false,
       session_create},
      {"session_select",
       "Make the other tools act on a session; with no sessionId, on the default browser.",
       {{"sessionId?", "any", "A name, or null."}},
       browses,
       false,
       session_select},
      {"session_list", "List the sessions.", {tags}, Effect::reads, false, session_list},
      {"session_destroy", "End a session.", {{"sessionId", "string"}}, browses, false, session_destroy},
      {"session_destroy_all", "End the sessions.", {tags}, browses, false, session_destroy_all},
  };
}

}  // namespace handrail::selenium
