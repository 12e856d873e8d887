// Commands that go through a target as a screen reader does.
#include <fmt/core.h>

#include "commands/areas.hpp"
#include "engine/reader.hpp"
#include "engine/tab_order.hpp"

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
  if ((args.has("limit") && !action.ends_with("order")) || (args.has("role") && !steps && action != "order"))
    refuse("takes no such option");
  bind_file(context);
  const std::optional<int> limit = args.has("limit") ? std::optional(args.integer("limit")) : std::nullopt;
  if (action == "current") return reader::current(context.session, context.deadline);
  if (action == "tab-order") return reader::tab_order(context.session, limit, context.deadline);
  if (action == "order")
    return reader::order(context.session, args.text("role"), limit, context.request.format, context.deadline);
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
                   "What to do. `tab-order` presses Tab, to find the keyboard's order, its traps and what it misses.",
                   {"order", "tab-order", "current", "set", "clear", "next", "previous"}},
                  {"ref", Type::target, Place::optional, "For `set`. With `clear`: only if the cursor is there."},
                  {"role", Type::text, Place::option, "For `order`, `next` and `previous`: only stops of this role."},
                  {"limit",
                   Type::integer,
                   Place::option,
                   "For either order: at most this many. Without it, text shows up to 200.",
                   {},
                   1},
                  file_param()},
       .example = "reader next --role heading",
       .effect = Effect::browses,
       .takes_target = true,
       .more_time = [](const Args& args) { return Millis(args.text("action") == "tab-order" ? 45'000 : 0); },
       .run = run_reader},
  };
}

}  // namespace handrail
