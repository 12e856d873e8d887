// Commands that observe a session without being part of it.
#include "api/host.hpp"
#include "commands/server_args.hpp"
#include "engine/inspection.hpp"

namespace handrail {
namespace {

struct Inspect : Args {
  static constexpr Traits traits{
      .name = "inspection",
      .summary = "Give the inspector's picture, tree, reading order and findings, without disturbing the session.",
      .example = "inspection --json",
      .effect = Effect::reads,
      .timeout = Millis(20'000),
      .is_observer = true};

  static Reply<Inspection> run(Context& context) {
    Inspection data = inspection(context.session, context.deadline);
    return {fmt::format("{}, {}, {}; --json has them", count_of(data.nodes.size(), "node"),
                        count_of(data.order.size(), "stop"), count_of(data.findings.size(), "finding")),
            std::move(data)};
  }
};

struct History : Args {
  static constexpr Traits traits{
      .name = "history",
      .summary = "List the session's last 200 commands. JSON has the arguments of each, and what it answered.",
      .example = "history --after 10",
      .effect = Effect::reads,
      .runs_in = RunsIn::daemon};
  int after = option("after", "Only those with a higher number.");

  Reply<std::vector<LogEntry>> run(Context& context) const {
    const std::shared_ptr<const EventLog> log = context.host.log_of(context.request.session);
    return listing(log ? log->after(after) : std::vector<LogEntry>(), "no commands", [](const LogEntry& entry) {
      return fmt::format("{}. {}: {}", entry.number, entry.command,
                         abbreviate(entry.text.substr(0, entry.text.find('\n')), 200));
    });
  }
};

}  // namespace

void inspect_commands(Table& table) { table.add<InspectorServer, Inspect, History>(); }

}  // namespace handrail
