// The commands as a TypeScript class, for the Node package.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "frontends/cli/help.hpp"

namespace handrail::cli {
namespace {

constexpr std::string_view frame = R"(// Generated: handrail help typescript > node/src/commands.ts
import type {{ ActionResult, CallOptions, ResultOf }} from './results';

export type Command = keyof Arguments;
export type Step = {{ [Name in Command]: {{ command: Name; args?: Arguments[Name] }} }}[Command];

export interface Arguments {{
{}}}

export abstract class Commands {{
  protected abstract data<Result>(command: Command, args: unknown, options: unknown): Promise<Result>;
{}}}
)";

std::string camel_case(std::string_view name) {
  std::string out;
  for (std::size_t at = 0; at < name.size(); ++at)
    out += name[at] == '-' ? static_cast<char>(name[++at] - 'a' + 'A') : name[at];
  return out;
}

std::string type_of(const Param& param) {
  if (param.type == Type::flag) return "boolean";
  if (param.type == Type::integer) return "number";
  if (param.type == Type::steps) return "readonly Step[]";
  if (param.is_list()) return "string | readonly string[]";
  const std::vector<std::string> choices(param.choices.begin(), param.choices.end());
  return choices.empty() ? "string" : "'" + join(choices, "' | '") + "'";
}

std::string comment(std::string_view text) { return "/** " + replaced(text, "*/", "* /") + " */"; }

}  // namespace

std::string typescript_commands() {
  std::string arguments;
  std::string methods;
  for (const Command& command : commands()) {
    if (command.reach == Reach::server) continue;
    arguments += fmt::format("  {}: {{\n", command.name);
    for (const Param& param : params_of(command)) {
      arguments += fmt::format("    {}\n    {}{}: {};\n", comment(param.help), camel_case(param.name),
                               param.place == Place::required ? "" : "?", type_of(param));
    }
    arguments += "  };\n";
    const bool needs_any = std::ranges::count(command.params, Place::required, &Param::place) != 0;
    methods += fmt::format(
        "\n  {0}\n  {1}(args{2}: Arguments['{1}'], options?: CallOptions): Promise<ResultOf<'{1}'{3}>> {{\n"
        "    return this.data('{1}', args, options);\n  }}\n",
        comment(command.summary), command.name, needs_any ? "" : "?", command.area == "Act" ? ", ActionResult" : "");
  }
  return fmt::format(frame, arguments, methods);
}

}  // namespace handrail::cli
