#include "api/command.hpp"

#include <algorithm>

namespace handrail {

// The reference lists these two with the command. The others are common to all commands with a live target.
Command& Table::append(const Traits& traits, std::vector<Param> params) {
  for (Param& common : traits.targets == 0 ? std::vector<Param>() : params_in<CommonArgs>()) {
    if ((common.name == "file" && (traits.targets & by_file) != 0) ||
        (common.name == "device" && traits.targets == by_device))
      params.push_back(std::move(common));
  }
  return commands.emplace_back(Command{traits, area, std::move(params)});
}

std::vector<Param> Command::all_params() const {
  std::vector<Param> all = params;
  for (Param& common : runs_in == RunsIn::server ? std::vector<Param>() : params_in<CommonArgs>()) {
    if (common.name == "timeout" || (common.name != "file" && (targets & by_app) != 0))
      all.push_back(std::move(common));
  }
  return all;
}

const Param* Command::param(std::string_view name) const {
  const auto found = std::ranges::find(params, name, &Param::name);
  return found == params.end() ? nullptr : &*found;
}

const Command* find_command(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  return found == commands().end() ? nullptr : &*found;
}

const Command& command_named(std::string_view name) {
  if (const Command* const command = find_command(name)) return *command;
  std::vector<std::string_view> names;
  std::ranges::transform(commands(), std::back_inserter(names), &Command::name);
  throw Error(
      Code::invalid_args, fmt::format("There is no command {}", quote_brief(name)),
      did_you_mean(name == "goto" || name == "navigate" ? "open" : name, names) + "`handrail --help` lists them.");
}

UsageError::UsageError(const Command& command, std::string message, const std::string& advice)
    : Error(
          Code::invalid_args, std::move(message),
          fmt::format("{}For example: handrail {}. See `handrail {} --help`.", advice, command.example, command.name)) {
  std::vector<std::string> names;
  for (const Param& param : command.all_params())
    names.push_back(replaced(param.name, "-", "_") +
                    (param.choices.empty() ? "" : " (" + join(param.choices, "|") + ")"));
  by_name = fmt::format("{}`{}` takes {}.", advice, command.name, join(names, ", "));
}

Error error_for(const Request& request, const std::exception& exception) {
  Error error = as_error(exception);
  const auto* const usage = dynamic_cast<const UsageError*>(&exception);
  if (usage != nullptr && request.names_arguments) error.suggestion = usage->by_name;
  return error;
}

std::string did_you_mean(std::string_view given, const std::vector<std::string_view>& known, std::string_view prefix) {
  const auto distance = [&](std::string_view name) { return edit_distance(head(given, 40), name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  return nearest != known.end() && distance(*nearest) <= 2 ? fmt::format("Did you mean {}{}? ", prefix, *nearest) : "";
}

}  // namespace handrail
