#include "frontends/compat/selenium/tools.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "frontends/compat/selenium/fields.hpp"
#include "frontends/compat/selenium/reports.hpp"

namespace handrail::selenium {
namespace {

constexpr int usual_console_lines = 50;

// The tool has run, even if the snapshot that follows fails.
void append_block(std::string& text, std::string_view heading, const std::function<std::string()>& block) {
  text.append("\n\n").append(heading);
  try {
    text += block();
  } catch (const Error& error) {
    text += error.code == Code::dialog_open ? error.message + ". Answer it with dialog_handle."
                                            : "Not available: " + error.message;
  }
}

// Rewrites advice that names handrail's commands.
std::string with_tool_names(std::string text) {
  for (const auto& [ours, theirs] : {std::pair("`snapshot`", "capture_page"),
                                     {"`open URL`", "navigate_to"},
                                     {"`tabs`", "tab_list"},
                                     {"`dialog accept [TEXT]` or `dialog dismiss`", "dialog_handle"},
                                     {"`dialog accept` or `dialog dismiss`", "dialog_handle"},
                                     {"`reload`", "refresh_page"},
                                     {"`grid`", "grid_status"}})
    text = replaced(text, ours, theirs);
  return text;
}

std::string reply_to(const Tool& tool, Call& call) {
  const std::string outcome = tool.run(call);
  const Json& wanted = member(call.arguments, "expectation");
  const bool shows_page =
      member(wanted, "includeSnapshot").is_bool() ? flag_at(wanted, "includeSnapshot") : tool.shows_page;
  std::string blocks;
  if (shows_page && !call.has_failed && tool.name != "capture_page")
    append_block(blocks, "", [&] { return snapshot_block(call); });
  if (flag_at(wanted, "includeConsole")) {
    const Call options(member(wanted, "consoleOptions"), call.state, call.dispatch, "");
    append_block(blocks, "[CONSOLE]\n", [&] {
      return console_block(call, options.texts("levels"), options.number("maxMessages", usual_console_lines));
    });
  }
  if (flag_at(wanted, "includeNetwork")) append_block(blocks, "[NETWORK]\n", [&] { return network_block(call); });
  return outcome + (call.events.empty() ? "" : "\n") + with_tool_names(join(call.events, "\n")) + blocks;
}

std::string selected_session(State& state) {
  const std::scoped_lock lock(state.mutex);
  return state.selected;
}

}  // namespace

const std::vector<Tool>& tools() {
  static const std::vector<Tool> table = [] {
    std::vector<Tool> all;
    for (const auto part : {page_tools, input_tools, check_tools, batch_tools, grid_tools, exploration_tools})
      std::ranges::move(part(), std::back_inserter(all));
    for (Tool& tool : all) tool.fields.push_back(expectation_field());
    return all;
  }();
  return table;
}

CliOutput perform(std::string_view name, const JsonObject& arguments, State& state, const Dispatch& dispatch,
                  const std::optional<std::string>& session) {
  try {
    const auto tool = std::ranges::find(tools(), name, &Tool::name);
    if (tool == tools().end()) return {"Unknown tool: " + printable(abbreviate(name, 100)), "", 1};
    Call call(checked(tool->fields, arguments), state, dispatch, session ? *session : selected_session(state));
    std::string text = reply_to(*tool, call);
    return {.out = std::move(text), .err = {}, .status = call.has_failed ? 1 : 0, .images = std::move(call.images)};
  } catch (const std::exception& exception) {
    Error error = as_error(exception);
    error.suggestion = error.code == Code::no_target ? "Call navigate_to first." : with_tool_names(error.suggestion);
    return {"Error: " + std::string(trim(error_text(error))), "", 1};
  }
}

}  // namespace handrail::selenium
