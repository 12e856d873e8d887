// Commands that go through a target as a screen reader does.
#include <fmt/core.h>

#include "commands/areas.hpp"
#include "engine/reader.hpp"

namespace handrail {
namespace {

Reply run_reader(Context& context) {
  const Args& args = context.args;
  const std::string action = args.text("action");
  const bool steps = action == "next" || action == "previous";
  const auto refuse = [&](std::string_view why) {
    misuse(command_named("reader"), fmt::format("`reader {}` {}", action, why));
  };
  if (action == "set" && !args.has("ref")) refuse("needs a ref");
  if (action != "set" && action != "clear" && args.has("ref")) refuse("takes no ref");
  if (action != "order" && (args.has("limit") || (args.has("role") && !steps))) refuse("takes no such option");
  bind_file(context);
  if (action == "current") return reader::current(context.session, context.deadline);
  if (action == "order") {
    return reader::order(context.session, args.text("role"),
                         args.has("limit") ? std::optional(args.integer("limit")) : std::nullopt,
                         context.request.format, context.deadline);
  }
  Operation operation = start_operation(context);
  if (steps) return reader::step(operation, action == "next", args.text("role"));
  return action == "set" ? reader::set(operation, args.text("ref")) : reader::clear(operation, args.text("ref"));
}

}  // namespace

std::vector<Command> reader_commands() {
  return {
      {.name = "reader",
       .area = "Screen reader",
       .summary =
           "List a screen reader's stops, or move its cursor: TalkBack's own on Android, a simulated one elsewhere.",
       .params = {{"action",
                   Type::text,
                   Place::required,
                   "What to do.",
                   {"order", "current", "set", "clear", "next", "previous"}},
                  {"ref", Type::target, Place::optional, "For `set`. With `clear`: only if the cursor is there."},
                  {"role", Type::text, Place::option, "For `order`, `next` and `previous`: only stops of this role."},
                  {"limit",
                   Type::integer,
                   Place::option,
                   "For `order`: at most this many. Without it, text shows up to 200.",
                   {},
                   1},
                  file_param()},
       .example = "reader next --role heading",
       .effect = Effect::browses,
       .takes_target = true,
       .run = run_reader},
  };
}

}  // namespace handrail
