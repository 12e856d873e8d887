// Goes through a target as a screen reader does.
#include "api/context.hpp"
#include "engine/tab_order.hpp"

namespace handrail {
namespace {

struct UseReader : Args {
  static constexpr Traits traits{
      "reader",
      "List a screen reader's stops, or move its cursor: TalkBack's own on Android, a simulated one elsewhere.",
      "reader next --role heading",
      Effect::browses,
      any_target,
      Offered::for_testing};
  std::string action =
      required("action",
               "What to do. `tab-order` presses Tab, to find the keyboard's order, its traps and what it misses.")
          .choices({"order", "tab-order", "current", "set", "clear", "next", "previous"});
  Target ref = positional("ref", "For `set`. With `clear`: only if the cursor is there.");
  std::string role = option("role", "For `order`, `next` and `previous`: only stops of this role.");
  std::optional<int> limit =
      option("limit", "For either order: at most this many. Without it, text shows up to 200.").at_least(1);

  void adjust(Traits& call) const {
    if (action == "current" || action.ends_with("order")) call.recorded = Recorded::never;
    if (action == "tab-order") std::tie(call.effect, call.timeout) = std::pair(Effect::changes, Millis(53'000));
  }

  Reply<std::variant<reader::Stop, std::vector<reader::Stop>, reader::TabOrder>> run(Context& context) const {
    const bool steps = action == "next" || action == "previous";
    const auto refuse = [&](std::string_view why) { context.reject(fmt::format("`reader {}` {}", action, why)); };
    if (action == "set" && ref.empty()) refuse("needs a ref");
    if (action != "set" && action != "clear" && !ref.empty()) refuse("takes no ref");
    if ((limit && !action.ends_with("order")) || (!role.empty() && !steps && action != "order"))
      refuse("takes no such option");
    if (action == "current") return reader::current(context.session, context.deadline);
    if (action == "tab-order") return reader::tab_order(context.session, limit, context.deadline);
    if (action == "order") return reader::order(context.session, role, limit, context.request.format, context.deadline);
    if (steps) return reader::step(context.run(), action == "next", role);
    return action == "set" ? reader::set(context.run(), ref) : reader::clear(context.run(), ref);
  }
};

}  // namespace

void reader_command(Table& table) { table.add<UseReader>(); }

}  // namespace handrail
