// Completions for bash, zsh and fish.

#include <algorithm>

#include "base/text.hpp"
#include "frontends/cli/help.hpp"

namespace handrail::cli {
namespace {

std::vector<Param> options_of(const Command& command) {
  std::vector<Param> options = command.all_params();
  std::erase_if(options, [](const Param& param) { return param.place != Place::option; });
  options.push_back({"json", Type::flag, Place::option, "Print one JSON envelope."});
  options.push_back({"session", Type::text, Place::option, "The session's name."});
  options.push_back({"help", Type::flag, Place::option, "Show the arguments."});
  return options;
}

std::string words(const std::vector<std::string_view>& list) { return join(list, " "); }

std::string positional_choices(const Command& command) {
  std::vector<std::string_view> choices;
  for (const Param& param : command.params) {
    if (param.place != Place::option) choices.insert(choices.end(), param.choices.begin(), param.choices.end());
  }
  return words(choices);
}

bool is_file(const Param& param) { return param.type == Type::path || param.type == Type::paths; }

bool takes_files(const Command& command) {
  return std::ranges::any_of(command.params, [](const Param& param) {
    return param.place != Place::option && (is_file(param) || param.has(is_address));
  });
}

std::string single_quoted(std::string_view text) { return "'" + replaced(text, "'", R"('\'')") + "'"; }

}  // namespace

std::string bash_completions() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += fmt::format("{} ", command.name);
    std::string options;
    for (const Param& option : options_of(command)) {
      options += fmt::format(" --{}", option.name);
      if (option.choices.empty()) continue;
      cases += fmt::format("    {}:--{}) words='{}' ;;\n", command.name, option.name, words(option.choices));
    }
    cases +=
        fmt::format("    {}:*) words='{}' options='{}' ;;\n", command.name, positional_choices(command), trim(options));
  }
  return fmt::format(R"(# bash completion for handrail. Where it has no word to offer, bash offers files.
_handrail() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} command='' words='' options='' at
  for ((at = 1; at < COMP_CWORD; at++)); do
    case ${{COMP_WORDS[at]}} in
      --session | --timeout | --file | --app | --window) ((at++)) ;;
      -*) ;;
      *) command=${{COMP_WORDS[at]}} && break ;;
    esac
  done
  case $command:${{COMP_WORDS[COMP_CWORD - 1]}} in
    :* | help:*) words='{}help' options='--json --session --help --version' ;;
{}  esac
  [[ $current == -* ]] && words=$options
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _handrail handrail
)",
                     names, cases);
}

std::string zsh_completions() {
  std::string names;
  std::string cases;
  for (const Command& command : commands()) {
    names += fmt::format("  {}\n", single_quoted(fmt::format("{}:{}", command.name, command.summary)));
    cases += fmt::format("  {}) _arguments", command.name);
    for (const Param& option : options_of(command)) {
      const std::string values = option.choices.empty() ? " " : "(" + words(option.choices) + ")";
      const std::string value = fmt::format(":{}:{}", option.name, is_file(option) ? "_files" : values);
      cases += " \\\n    " +
               single_quoted(fmt::format("{}--{}[{}]{}", option.is_list() ? "*" : "", option.name,
                                         replaced(option.help, "]", "\\]"), option.type == Type::flag ? "" : value));
    }
    const std::string choices = positional_choices(command);
    const std::string offer = choices.empty() ? "" : fmt::format("compadd {}; ", choices);
    cases += fmt::format(" \\\n    '*:argument:{{{}{}}}' ;;\n", offer, takes_files(command) ? "_files" : "true");
  }
  return fmt::format(R"(#compdef handrail
local -a commands=(
{})
local curcontext=$curcontext state line
_arguments -C '--json' '--session:name: ' '--help' '--version' '1:command:{{_describe command commands}}' '*::argument:->rest'
[[ $state == rest ]] || return
case $words[1] in
{}esac
)",
                     names, cases);
}

std::string fish_completions() {
  std::string script = "complete -c handrail -f\n";
  for (const Command& command : commands()) {
    script += fmt::format("complete -c handrail -n __fish_use_subcommand -a {} -d {}\n", command.name,
                          single_quoted(command.summary));
    const std::string start = fmt::format("complete -c handrail -n '__fish_seen_subcommand_from {}'", command.name);
    if (takes_files(command)) script += start + " -F\n";
    if (const std::string choices = positional_choices(command); !choices.empty())
      script += fmt::format("{} -a '{}'\n", start, choices);
    for (const Param& option : options_of(command)) {
      std::string value = is_file(option) ? " -rF" : " -x";
      if (!option.choices.empty()) value += fmt::format(" -a '{}'", words(option.choices));
      script += fmt::format("{} -l {}{} -d {}\n", start, option.name, option.type == Type::flag ? "" : value,
                            single_quoted(option.help));
    }
  }
  return script;
}

}  // namespace handrail::cli
