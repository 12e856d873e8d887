#include "frontends/mcp/arguments.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace handrail::mcp {
namespace {

struct Synonym {
  std::string_view command;
  std::string_view given;
  std::string_view meant;
};

constexpr auto synonyms = std::to_array<Synonym>({
    {"fill", "value", "text"},
    {"type", "value", "text"},
    {"press", "text", "key"},
    {"press", "value", "key"},
    {"select", "text", "options"},
    {"select", "value", "options"},
    {"select", "values", "options"},
    {"select", "option", "options"},
    {"upload", "path", "files"},
    {"upload", "file", "files"},
    {"eval", "code", "script"},
    {"eval", "expression", "script"},
    {"snapshot", "ref", "root"},
    {"audit", "ref", "root"},
    {"dialog", "text", "answer"},
});

bool is_parameter(std::string_view name) {
  return std::ranges::any_of(commands(), [&](const Command& command) {
    return std::ranges::count(params_of(command), replaced(name, "_", "-"), &Param::name) != 0;
  });
}

bool is_blank(std::string_view command, std::string_view name, const Json& value) {
  // Nothing is a field's value and a prompt's answer; 0 is a value too, and as a tab must not mean the current one.
  const bool is_content = name == "text" || name == "value" || name == "options";
  if (value == Json("")) return !is_content || (command != "fill" && command != "dialog");
  if (value.is_number()) return number_of(value) == 0 && !is_content && (command != "tab" || name != "number");
  // An invented `checked: false` means something, and must be refused.
  return value.is_null() || value == Json(JsonArray()) || (value == Json(false) && is_parameter(name));
}

Request single_action(const Json& given) {
  const std::string_view action = string_at(given, "action");
  const auto command = std::ranges::find(commands(), action, &Command::name);
  if (command == commands().end() || command->reach != Reach::session) {
    const std::vector<std::string_view> names = action_names(false);
    throw Error(Code::invalid_args,
                action.empty() ? "`act` needs an action, or steps that each have one"
                               : "There is no action " + quote_brief(action),
                fmt::format("{}The actions are {}.", did_you_mean(action, names),
                            join(std::vector<std::string>(names.begin(), names.end()), ", ")));
  }
  JsonObject arguments = given.get_object();
  arguments.erase("action");
  return request_for(action, arguments);
}

}  // namespace

Request request_for(std::string_view command, const JsonObject& arguments) {
  Request request{.command = std::string(command)};
  for (const auto& entry : arguments) {
    if (!is_blank(command, entry.key(), entry.value())) request.args.insert(entry);
  }
  for (const auto& [of, given, meant] : synonyms) {
    if (of != command || !request.args.contains(given)) continue;
    const Json value = request.args[given];
    const Json* const other = request.args.if_contains(meant);
    if (other != nullptr && *other != Json("") && value != Json("")) continue;
    if (other == nullptr || *other == Json("")) request.args[meant] = value;
    request.args.erase(given);
  }
  return request;
}

Request action_request(const JsonObject& arguments) {
  JsonObject rest = arguments;
  Json steps = std::exchange(rest["steps"], nullptr);
  rest.erase("steps");
  // Some clients send a list as its JSON text.
  if (steps.is_string()) steps = steps == Json("") ? Json() : parse_json(string_of(steps)).value_or(steps);
  if (steps.is_null() || steps == Json(JsonArray())) return single_action(rest);
  Request batch = request_for("batch", rest);
  if (!steps.is_array() || batch.args.size() > (batch.args.contains("timeout") ? 1 : 0)) {
    throw Error(
        Code::invalid_args, "`act` takes either one action or a list of steps",
        R"(For example: {"steps":[{"action":"fill","ref":"e3","text":"tea"},{"action":"press","key":"Enter"}]})");
  }
  JsonArray& translated = batch.args["steps"].emplace_array();
  for (const Json& step : steps.get_array()) {
    Request request = single_action(step);
    translated.push_back(JsonObject{{"command", request.command}, {"args", std::move(request.args)}});
  }
  return batch;
}

std::vector<std::string_view> action_names(bool read_only) {
  std::vector<std::string_view> names;
  for (const Command& command : commands()) {
    const bool is_action = command.area == "Act" && command.name != "eval" && command.name != "batch";
    if (is_action && (!read_only || command.effect != Effect::changes || command.name == "dialog"))
      names.push_back(command.name);
  }
  names.emplace_back("wait");
  if (!read_only) names.emplace_back("screenshot");
  return names;
}

}  // namespace handrail::mcp
