#include "frontends/cli/arguments.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace handrail::cli {
namespace {

using Words = std::vector<std::string>;

// Text that merely starts with a dash, or that CLI11 reads as a separator, is kept from it.
constexpr std::string_view shield = "\x01";

std::string unshielded(std::string_view word) { return std::string(word.substr(word.starts_with(shield) ? 1 : 0)); }

void append_to(Json& list, std::string_view word) {
  (list.is_array() ? list.get_array() : list.emplace_array()).emplace_back(word);
}

bool is_option(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  const std::size_t dashes = name.starts_with("--") ? 2 : 1;
  return name.starts_with('-') && name.size() > dashes && is_letter(static_cast<unsigned char>(name[dashes])) &&
         !contains(name, " ");
}

// The command is the first word that is neither an option nor the value of one that may come before it.
Words::const_iterator find_command(const Words& words) {
  for (auto word = words.begin(); word != words.end(); ++word) {
    if (!is_option(*word)) return word;
    const bool takes_value =
        *word == "--session" || *word == "--timeout" || *word == "--file" || *word == "--app" || *word == "--window";
    if (takes_value && word + 1 != words.end()) ++word;
  }
  return words.end();
}

bool has_flag(const Words& words, std::string_view flag) {
  const auto end = std::ranges::find(words, "--");
  return std::find(words.begin(), end, flag) != end;
}

bool is_target(const std::string& word) {
  if (parse_ref(word)) return true;
  try {
    parse_locator(word);
    return true;
  } catch (const Error&) {
    return false;
  }
}

// Positionals that may be left out are recognised by their shape, so `scroll down` and `scroll e5 down` both read.
void assign_positionals(const Command& command, const Words& words, JsonObject& args) {
  const auto is_open = [&](const Param& param) {
    return param.place != Place::option && (param.is_list() || !args.contains(param.name));
  };
  for (std::size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at];
    const auto needed = static_cast<std::size_t>(std::ranges::count_if(command.params, [&](const Param& param) {
      return param.place == Place::required && !args.contains(param.name);
    }));
    const auto param = std::ranges::find_if(command.params, [&](const Param& each) {
      if (!is_open(each) || each.place == Place::required) return is_open(each);
      if (words.size() - at <= needed) return false;
      if (each.type == Type::target)
        return is_target(word) || (needed == 1 && std::ranges::none_of(command.params, &Param::is_list) && at == 0);
      if (each.type == Type::integer) return parse_integer(word).has_value();
      return each.choices.empty() || std::ranges::count(each.choices, word) != 0;
    });
    if (param == command.params.end()) {
      misuse(command, fmt::format("`{}` has no place for {}", command.name, quote_brief(word)),
             "Quote an argument that has spaces. ");
    }
    Json& value = args[param->name];
    if (!param->is_list()) {
      value = word;
    } else {
      append_to(value, word);
    }
  }
}

// Returns the words that are not options.
Words read_options(const Command& command, Words words, Request& request) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  parser.allow_windows_style_options(false);
  parser.add_flag("--json");
  parser.add_option("--session", request.session);
  std::vector<std::string_view> names{"json", "session"};
  for (const Param& param : params_of(command)) {
    if (param.is_list() && param.place != Place::option) continue;
    names.push_back(param.name);
    const std::string spellings = fmt::format("--{}{}{}", param.name, param.alias.empty() ? "" : ",", param.alias);
    const auto store = [&request, name = param.name](const auto& value) { request.args[name] = value; };
    if (param.type == Type::flag) {
      parser.add_flag_function(spellings, [store](std::int64_t count) { store(count > 0); });
    } else if (param.is_list()) {
      const auto append = [&request, name = param.name](const std::string& value) {
        append_to(request.args[name], unshielded(value));
      };
      parser.add_option_function<std::string>(spellings, append)->trigger_on_parse();
    } else {
      parser.add_option_function<std::string>(spellings, store);
    }
  }

  for (std::string& word : words) {
    if (!is_option(word)) word.insert(0, shield);
    if (is_option(word) && word.find('=') == word.size() - 1) word += shield;
  }
  std::ranges::reverse(words);
  try {
    parser.parse(words);
  } catch (const CLI::ParseError& error) {
    misuse(command, printable(error.what()));
  }
  request.session = unshielded(request.session);
  for (auto& entry : request.args) {
    if (entry.value().is_string()) entry.value() = unshielded(string_of(entry.value()));
  }
  Words rest;
  for (const std::string& word : parser.remaining()) {
    if (is_option(word)) {
      const std::string_view name = std::string_view(word).substr(word.find_first_not_of('-'));
      misuse(command, fmt::format("`{}` has no option {}", command.name, printable(abbreviate(word, 60))),
             did_you_mean(name, names, "--") + "Text that starts with a dash goes after `--`. ");
    }
    rest.push_back(unshielded(word));
  }
  return rest;
}

Request read_command(const Words& words) {
  const auto name = find_command(words);
  const Command& command = command_named(name == words.end() ? "" : *name);
  const auto literal = std::find(name, words.end(), "--");
  Words options(words.begin(), name);
  options.insert(options.end(), name + 1, literal);
  Request request{.command = std::string(command.name), .session = "", .format = format_asked(words)};
  Words positionals = read_options(command, std::move(options), request);
  if (literal != words.end()) positionals.insert(positionals.end(), literal + 1, words.end());
  assign_positionals(command, positionals, request.args);
  return request;
}

Json step_from(Words words) {
  if (!words.empty() && words.front() == "handrail") words.erase(words.begin());
  Request request = read_command(words);
  if (!request.session.empty()) misuse(command_named("batch"), "A step cannot have a session of its own");
  return JsonObject{{"command", request.command}, {"args", std::move(request.args)}};
}

// A step is a command line, an array of its words, or already an object.
Json step_from(const Json& given) {
  if (given.is_string()) return step_from(split_words(string_of(given)));
  if (!given.is_array()) return given;
  Words words;
  for (const Json& word : given.get_array())
    words.push_back(word.is_string() ? std::string(string_of(word)) : to_json_text(word));
  return step_from(std::move(words));
}

void append_steps(std::string_view script, JsonArray& steps) {
  if (trim(script).starts_with('[')) {
    std::string problem;
    const std::optional<Json> list = parse_json(script, &problem);
    if (!list) misuse(command_named("batch"), "The steps are not JSON: " + problem);
    for (const Json& step : array_of(*list)) steps.push_back(step_from(step));
    return;
  }
  for (const std::string_view line : split(script, contains(script, "\n") ? '\n' : '\r')) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) steps.push_back(step_from(split_words(trim(line))));
  }
}

}  // namespace

Words split_words(std::string_view line) {
  Words words;
  char quote_mark = 0;
  bool in_word = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char c = line[at];
    if (quote_mark == 0 && (c == ' ' || c == '\t')) {
      in_word = false;
      continue;
    }
    if (!std::exchange(in_word, true)) words.emplace_back();
    const bool escapes = c == '\\' && quote_mark != '\'' && at + 1 < line.size() &&
                         (quote_mark == 0 || line[at + 1] == '"' || line[at + 1] == '\\');
    if (escapes) {
      words.back() += line[++at];
    } else if (c == quote_mark || (quote_mark == 0 && (c == '"' || c == '\''))) {
      quote_mark = quote_mark == 0 ? c : '\0';
    } else {
      words.back() += c;
    }
  }
  if (quote_mark != 0)
    throw Error(Code::invalid_args, "A quotation mark is not closed in " + quote_brief(line),
                "Close it, or put a backslash before it.");
  return words;
}

Format format_asked(const Words& words) { return has_flag(words, "--json") ? Format::json : Format::text; }

std::string command_asked(const Words& words) {
  const auto name = find_command(words);
  const bool is_known = name != words.end() && std::ranges::count(commands(), *name, &Command::name) != 0;
  return is_known ? *name : "unknown";
}

Invocation parse_arguments(const Words& words, const std::function<std::string()>& read_input) {
  const auto name = find_command(words);
  const bool asks_help = has_flag(words, "--help") || has_flag(words, "-h");
  if (name == words.end()) {
    if (has_flag(words, "--version")) return {Invocation::Kind::version};
    if (words.empty() || asks_help) return {Invocation::Kind::help};
    throw Error(Code::invalid_args, fmt::format("There is no command in {}", quote_brief(join(words, " "))),
                "`handrail --help` lists them.");
  }
  if (*name == "help") return {Invocation::Kind::help, {.command = name + 1 == words.end() ? "" : *(name + 1)}};
  if (asks_help) return {Invocation::Kind::help, {.command = *name}};
  Request request = read_command(words);
  if (request.command == "batch") {
    Json& given = request.args["steps"];
    JsonArray steps;
    if (given.is_null() || given == JsonArray(1, "-")) given = JsonArray(1, Json(decode_text_file(read_input())));
    for (const Json& script : array_of(given)) append_steps(string_of(script), steps);
    given = std::move(steps);
  }
  return {.request = std::move(request)};
}

}  // namespace handrail::cli
