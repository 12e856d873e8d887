#include "commands/command_line.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "base/text.hpp"

namespace handrail {
namespace {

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

}  // namespace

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

Format format_asked(const Words& words) { return has_flag(words, "--json") ? Format::json : Format::text; }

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

}  // namespace handrail
