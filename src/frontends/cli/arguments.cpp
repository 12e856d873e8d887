#include "frontends/cli/arguments.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace handrail::cli {
namespace {

Json step_from(Words words) {
  if (!words.empty() && words.front() == "handrail") words.erase(words.begin());
  Request request = read_command(words);
  if (!request.session.empty()) throw UsageError(command_named("batch"), "A step cannot have a session of its own");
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
    if (!list) throw UsageError(command_named("batch"), "The steps are not JSON: " + problem);
    for (const Json& step : array_of(*list)) steps.push_back(step_from(step));
    return;
  }
  for (const std::string_view line : split(script, contains(script, "\n") ? '\n' : '\r')) {
    if (!trim(line).empty() && !trim(line).starts_with('#')) steps.push_back(step_from(split_words(trim(line))));
  }
}

}  // namespace

Words split_words(std::string_view line) {
  // Before anything else, as in C:\Users, a backslash is itself.
  constexpr std::string_view escapable = " \t\"'\\$`!*?#&;|<>()[]{}~";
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
                         contains(quote_mark == 0 ? escapable : "\"\\", line.substr(at + 1, 1));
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

std::string command_asked(const Words& words) {
  const auto name = command_word(words);
  return name != words.end() && find_command(*name) != nullptr ? *name : "unknown";
}

Invocation parse_arguments(const Words& words, const std::function<std::string()>& read_input) {
  const auto name = command_word(words);
  const bool asks_help = has_flag(words, "--help") || has_flag(words, "-h");
  if (name == words.end()) {
    if (has_flag(words, "--version")) return {Invocation::Kind::version};
    if (words.empty() || asks_help) return {Invocation::Kind::help};
    throw Error(Code::invalid_args, fmt::format("There is no command in {}", quote_brief(join(words, " "))),
                "`handrail --help` lists them.");
  }
  if (*name == "help") return {Invocation::Kind::help, {.command = name + 1 == words.end() ? "" : *(name + 1)}};
  // After other arguments, -h is more likely text that needed `--` before it.
  const bool is_alone = name + 1 != words.end() && *(name + 1) == "-h";
  if (has_flag(words, "--help") || (asks_help && (is_alone || std::find(words.begin(), name, "-h") != name)))
    return {Invocation::Kind::help, {.command = *name}};
  Request request = read_command(words);
  if (command_named(request.command).param("steps") != nullptr) {
    Json& given = request.args["steps"];
    JsonArray steps;
    if (given.is_null() || given == JsonArray(1, "-")) given = JsonArray(1, Json(decode_text_file(read_input())));
    for (const Json& script : array_of(given)) append_steps(string_of(script), steps);
    given = std::move(steps);
  }
  return {.request = std::move(request)};
}

}  // namespace handrail::cli
