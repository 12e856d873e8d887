#include "commands/command.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

constexpr long long max_integer = 1'000'000'000;
constexpr std::size_t max_steps = 1000;
constexpr std::string_view example_lead = "For example: handrail ";

std::string label(const Param& param) {
  return param.place == Place::option ? fmt::format("--{}", param.name) : std::string(param.name);
}

Json checked_integer(const Command& command, const Param& param, const Json& given) {
  const std::string text = given.is_string() ? std::string(trim(string_of(given))) : to_json_text(given);
  const auto number = is_time(param) ? parse_milliseconds(text) : parse_integer(text);
  if (!number || *number < param.minimum || *number > max_integer) {
    misuse(command, fmt::format("{} takes a whole number from {} to {}, not {}", label(param), param.minimum,
                                max_integer, abbreviate(to_json_text(given), 60)));
  }
  return *number;
}

Json checked_text(const Command& command, const Param& param, const Json& given, const std::string& folder) {
  if (!given.is_string() && !given.is_number()) misuse(command, label(param) + " takes text");
  const std::string text = given.is_string() ? std::string(string_of(given)) : to_json_text(given);
  if (!param.choices.empty() && std::ranges::count(param.choices, text) == 0) {
    const std::vector<std::string> choices(param.choices.begin(), param.choices.end());
    misuse(command, fmt::format("{} is one of {}, not {}", label(param), join(choices, ", "), quote_brief(text)));
  }
  if (param.type == Type::target && !parse_ref(text)) parse_locator(text);
  if (param.type != Type::path && param.type != Type::paths) return Json(text);
  if (text.empty() || contains(text, std::string_view("\0", 1))) misuse(command, label(param) + " takes a path");
  return Json(os::absolute_path(text, folder));
}

// NOLINTBEGIN(misc-no-recursion): batches do not nest.
// A mistake in the last step must be found before the first one runs.
Json checked_step(const Command& batch, const Json& step, const std::string& folder) {
  const Json& args = member(step, "args");
  if (string_at(step, "command").empty() || (!args.is_null() && !args.is_object())) {
    misuse(batch, R"(A step is {"command": NAME, "args": {…}}, not )" + abbreviate(to_json_text(step), 100));
  }
  const Command& command = command_named(string_at(step, "command"));
  if (command.reach != Reach::session || &command == &batch)
    misuse(batch, fmt::format("`{}` cannot be a step", command.name));
  const JsonObject given = args.is_object() ? args.get_object() : JsonObject();
  const Args checked(command, given, folder);
  return JsonObject{{"command", command.name}, {"args", given}, {"time", time_allowed(command, checked).count()}};
}

Json checked_value(const Command& command, const Param& param, const Json& given, const std::string& folder) {
  if (param.type == Type::integer) return checked_integer(command, param, given);
  if (param.type == Type::flag) {
    if (!given.is_bool() && given != "true" && given != "false") misuse(command, label(param) + " is true or false");
    return given == Json(true) || given == "true";
  }
  if (!param.is_list()) return checked_text(command, param, given, folder);
  JsonArray list = given.is_array() ? given.get_array() : JsonArray(1, given);
  if (list.size() > max_steps) misuse(command, fmt::format("{} has more than {} entries", label(param), max_steps));
  for (std::size_t at = 0; at < list.size(); ++at) {
    const bool is_step = param.type == Type::steps;
    try {
      list[at] = is_step ? checked_step(command, list[at], folder) : checked_text(command, param, list[at], folder);
    } catch (Error& error) {
      if (is_step) error.message = fmt::format("Step {} is wrong, so none was run: {}", at + 1, error.message);
      throw;
    }
  }
  return list.empty() ? Json() : Json(std::move(list));
}

}  // namespace

bool is_time(const Param& param) { return param.name == "ms" || param.name.ends_with("timeout"); }

std::optional<long long> parse_milliseconds(std::string_view text) {
  if (text.ends_with("ms")) return parse_integer(text.substr(0, text.size() - 2));
  if (!text.ends_with('s')) return parse_integer(text);
  const std::optional<double> seconds = parse_number(text.substr(0, text.size() - 1));
  return seconds && *seconds >= 0 && *seconds <= max_integer ? std::optional(std::llround(*seconds * 1000))
                                                             : std::nullopt;
}

Args::Args(const Command& command, const JsonObject& given, const std::string& folder) : values_(JsonObject()) {
  const std::vector<Param> params = params_of(command);
  for (const auto& entry : given) {
    std::string name(entry.key() == "ref_id" ? "ref" : entry.key());
    std::ranges::replace(name, '_', '-');
    const auto param =
        std::ranges::find_if(params, [&](const Param& each) { return each.name == name || each.alias == "--" + name; });
    if (param == params.end()) {
      std::vector<std::string_view> names;
      for (const Param& each : params) {
        if (!given.contains(each.name)) names.push_back(each.name);
      }
      misuse(command, fmt::format("`{}` has no argument {}", command.name, quote_brief(name)),
             did_you_mean(name, names));
    }
    if (!entry.value().is_null())
      values_.get_object()[param->name] = checked_value(command, *param, entry.value(), folder);
  }
  for (const Param& param : params) {
    if (param.place == Place::required && !has(param.name))
      misuse(command, fmt::format("`{}` needs its {}", command.name, param.name));
  }
}

// NOLINTEND(misc-no-recursion)

std::optional<std::string> Args::optional_text(std::string_view name) const {
  return has(name) ? std::optional(text(name)) : std::nullopt;
}

std::vector<std::string> Args::texts(std::string_view name) const {
  std::vector<std::string> found;
  for (const Json& entry : array_at(values_, name)) found.emplace_back(string_of(entry));
  return found;
}

const std::vector<Command>& commands() {
  static const std::vector<Command> table = [] {
    std::vector<Command> all;
    for (const auto area : {target_commands, look_commands, content_commands, act_commands, reader_commands,
                            audit_commands, flow_commands, watch_commands, page_commands, scale_commands,
                            desktop_commands, android_commands, run_commands})
      std::ranges::move(area(), std::back_inserter(all));
    for (Command& command : all) {
      const bool is_for_pages = command.name == "eval" || command.name == "dialog" || command.name == "upload";
      command.takes_target = command.takes_target || command.area == "Look" || (command.area == "Act" && !is_for_pages);
    }
    return all;
  }();
  return table;
}

const Command& command_named(std::string_view name) {
  const auto found = std::ranges::find(commands(), name, &Command::name);
  if (found != commands().end()) return *found;
  std::vector<std::string_view> names;
  std::ranges::transform(commands(), std::back_inserter(names), &Command::name);
  throw Error(Code::invalid_args, fmt::format("There is no command {}", quote_brief(name)),
              (name == "goto" || name == "navigate" ? "Did you mean open? " : did_you_mean(name, names)) +
                  "`handrail --help` lists them.");
}

std::vector<Param> params_of(const Command& command) {
  std::vector<Param> params = command.params;
  if (command.reach == Reach::server) return params;
  if (command.takes_target) {
    params.push_back({.name = "app", .help = "Make this desktop application the target: a name or a process id."});
    params.push_back({.name = "window",
                      .help = "Make this window the target: an id, a title, or `focused`.",
                      .alias = "--window-id"});
    params.push_back(device_param());
  }
  params.push_back({.name = "timeout", .type = Type::integer, .help = "The deadline, in milliseconds.", .minimum = 1});
  return params;
}

bool is_slow_to_start(const BrowserOptions& options) {
  return !options.webdriver.empty() || contains(options.browser, "firefox");
}

Millis time_allowed(const Command& command, const Args& args) {
  Millis allowed(args.integer("timeout", static_cast<int>(command.timeout.count())) + args.integer("ms"));
  if (args.has("timeout")) return allowed;
  if (command.more_time != nullptr) allowed += command.more_time(args);
  if (is_slow_to_start({.browser = args.text("browser"), .webdriver = args.text("webdriver")}))
    allowed += slow_start_time;
  for (const Json& step : args.steps("steps")) allowed += Millis(int_at(step, "time"));
  return allowed;
}

void misuse(const Command& command, const std::string& message, const std::string& suggestion) {
  throw Error(
      Code::invalid_args, message,
      fmt::format("{}{}{}. See `handrail {} --help`.", suggestion, example_lead, command.example, command.name));
}

std::string with_argument_names(const std::string& suggestion) {
  const std::size_t lead = suggestion.rfind(example_lead);
  if (lead == std::string::npos) return suggestion;
  const std::string_view example = std::string_view(suggestion).substr(lead + example_lead.size());
  const Command& command = command_named(example.substr(0, example.find_first_of(" .")));
  std::vector<std::string> names;
  for (const Param& param : params_of(command)) {
    const std::string choices = join(std::vector<std::string>(param.choices.begin(), param.choices.end()), "|");
    names.push_back(replaced(param.name, "-", "_") + (choices.empty() ? "" : " (" + choices + ")"));
  }
  return fmt::format("{}`{}` takes {}.", suggestion.substr(0, lead), command.name, join(names, ", "));
}

std::string did_you_mean(std::string_view given, const std::vector<std::string_view>& known, std::string_view prefix) {
  const auto distance = [&](std::string_view name) { return edit_distance(head(given, 40), name); };
  const auto nearest = std::ranges::min_element(known, {}, distance);
  return nearest != known.end() && distance(*nearest) <= 2 ? fmt::format("Did you mean {}{}? ", prefix, *nearest) : "";
}

}  // namespace handrail
