#include "frontends/cli/help.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace handrail::cli {

const std::string_view common_notes =
    "A REF is a ref from a snapshot (e5 or @e5), or a locator that matches one element: 'button \"Save\"', or\n"
    "'row \"Ada\" >> button \"Edit\"'. Every action replies with what it changed.\n\n"
    "Every command takes `--json` (print one JSON envelope), `--session NAME` (or HANDRAIL_SESSION) and\n"
    "`--timeout MS`. Those that look or act take `--app NAME` or `--window ID`, which makes that desktop\n"
    "application or window the session's target. The exit status is 0 for success, 1 for failure and 2 for a wrong "
    "call.\n";

std::string placeholder(const Param& param) {
  if (!param.choices.empty()) return join(std::vector<std::string>(param.choices.begin(), param.choices.end()), "|");
  if (param.type == Type::target) return "REF";
  if (param.type == Type::path || (param.type == Type::paths && param.place == Place::option)) return "PATH";
  if (param.is_list() && param.place == Place::option) return "LIST";
  if (param.place == Place::option && param.type == Type::integer) return "N";
  std::string name(param.name);
  std::ranges::transform(name, name.begin(),
                         [](char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; });
  return name + (param.is_list() ? "..." : "");
}

std::string spelling(const Param& param) {
  if (param.place != Place::option) return placeholder(param);
  const std::string alias = param.alias.empty() ? "" : fmt::format("{}, ", param.alias);
  return fmt::format("{}--{}{}", alias, param.name, param.type == Type::flag ? "" : " " + placeholder(param));
}

std::string usage(const Command& command) {
  std::string line(command.name);
  for (const Param& param : command.params) {
    if (param.place == Place::required) line += " " + placeholder(param);
    if (param.place == Place::optional) line += " [" + placeholder(param) + "]";
  }
  return line;
}

namespace {

std::string overview() {
  std::string text =
      "handrail: see and operate user interfaces through their accessibility trees.\n\nUsage: handrail COMMAND "
      "[ARGUMENTS]\n";
  std::string_view area;
  for (const Command& command : commands()) {
    if (std::exchange(area, command.area) != command.area) text += fmt::format("\n{}\n", area);
    text += fmt::format("  {:11} {}\n", command.name, command.summary);
  }
  return fmt::format(
      "{}\n{}`handrail COMMAND --help` shows a command's arguments; `handrail help bash|zsh|fish` prints "
      "completions.\n",
      text, common_notes);
}

std::string command_help(const Command& command) {
  std::string text = fmt::format("{}\n\nUsage: handrail {}\n\n", command.summary, usage(command));
  for (const Param& param : params_of(command)) text += fmt::format("  {:22} {}\n", spelling(param), param.help);
  return text + fmt::format("\nExample: handrail {}\n", command.example);
}

std::string reference() {
  std::string text =
      fmt::format("# Commands\n\n<!-- Generated: handrail help markdown > docs/commands.md -->\n\n{}", common_notes);
  std::string_view area;
  for (const Command& command : commands()) {
    if (std::exchange(area, command.area) != command.area) text += fmt::format("\n## {}\n", area);
    text += fmt::format("\n### {}\n\n`{}`\n\n{}", command.name, usage(command), command.summary);
    if (command.reach != Reach::server)
      text += fmt::format(" The default deadline is {} s.", command.timeout.count() / 1000);
    text += "\n\n";
    if (!command.params.empty()) text += "| Argument | Meaning |\n|---|---|\n";
    for (const Param& param : command.params) {
      std::vector<std::string> parts;
      const std::string spelt = spelling(param);
      for (const std::string_view part : split(spelt, '|')) parts.emplace_back(part);
      text += fmt::format("| `{}` | {} |\n", join(parts, "\\|"), param.help);
    }
    text += fmt::format("{}Example: `handrail {}`\n", command.params.empty() ? "" : "\n", command.example);
  }
  return text;
}

}  // namespace

std::string help_text(const std::string& topic) {
  if (topic.empty()) return overview();
  if (topic == "markdown") return reference();
  if (topic == "typescript") return typescript_commands();
  if (topic == "man") return manual_page();
  if (topic == "bash") return bash_completions();
  if (topic == "zsh") return zsh_completions();
  if (topic == "fish") return fish_completions();
  return command_help(command_named(topic));
}

}  // namespace handrail::cli
