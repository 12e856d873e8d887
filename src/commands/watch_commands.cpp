// Commands for whoever looks over a session's shoulder.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/history.hpp"
#include "commands/host.hpp"
#include "engine/inspection.hpp"

namespace handrail {
namespace {

Reply history(Context& context) {
  const std::shared_ptr<History> history = context.host.history_of(context.request.session);
  JsonArray entries = history ? history->after(context.args.integer("after")) : JsonArray();
  std::vector<std::string> lines;
  for (const Json& entry : entries) {
    const std::string_view text = string_at(entry, "text");
    lines.push_back(fmt::format("{}. {}: {}", int_at(entry, "number"), string_at(entry, "command"),
                                abbreviate(text.substr(0, text.find('\n')), 200)));
  }
  return {lines.empty() ? "no commands" : join(lines, "\n"), std::move(entries)};
}

Reply run_inspection(Context& context) {
  Json data = inspection(context.session, context.deadline);
  std::string text = fmt::format("{}, {}, {}; --json has them", count_of(array_at(data, "nodes").size(), "node"),
                                 count_of(array_at(data, "order").size(), "stop"),
                                 count_of(array_at(data, "findings").size(), "finding"));
  return {std::move(text), std::move(data)};
}

}  // namespace

std::vector<Command> watch_commands() {
  constexpr std::string_view area = "Watch";
  return {
      {.name = "inspect",
       .area = area,
       .summary = "Serve a local page that shows what a session sees and does.",
       .params = {{"port", Type::integer, Place::option, "8990 by default; 0 takes a free one."}},
       .example = "inspect --port 8990",
       .reach = Reach::server},
      {.name = "inspection",
       .area = area,
       .summary = "Give the inspector's picture, tree, reading order and findings, without disturbing the session.",
       .example = "inspection --json",
       .effect = Effect::reads,
       .timeout = Millis(20'000),
       .looks_on = true,
       .run = run_inspection},
      {.name = "history",
       .area = area,
       .summary = "List the session's last 200 commands. JSON has what each answered.",
       .params = {{"after", Type::integer, Place::option, "Only those with a higher number."}},
       .example = "history --after 10",
       .effect = Effect::reads,
       .reach = Reach::daemon,
       .run = history},
  };
}

}  // namespace handrail
