// Runs several commands under one lock of the session.
#include <algorithm>

#include "api/host.hpp"

namespace handrail {
namespace {

struct BatchResult {
  std::vector<Envelope> results{};
  std::size_t completed = 0;
  std::size_t total = 0;
};
HANDRAIL_DATA(BatchResult, (), results, completed, total)

struct Batch : Args {
  static constexpr Traits traits{.name = "batch",
                                 .summary = "Run several commands, stopping at the first that fails.",
                                 .example = "batch 'fill e3 kettle' 'press Enter'",
                                 .effect = Effect::reads,
                                 .targets = live_target,
                                 .recorded = Recorded::barred,
                                 .may_launch = true};
  std::vector<BatchStep> steps =
      required("steps", R"(Command lines, or a JSON array of {"command", "args"}. With none, standard input is read.)")
          .with(is_secret);

  Reply<BatchResult> run(Context& context) const {
    Reply<BatchResult> reply{.data = {.total = steps.size()}};
    context.session.is_in_batch = true;
    const std::unique_ptr<Session, void (*)(Session*)> ends(&context.session,
                                                            [](Session* session) { session->is_in_batch = false; });
    Request request = context.request;
    request.tab.clear();
    for (const BatchStep& step : steps) {
      std::tie(request.command, request.args) = std::tie(step.command, step.args);
      Response response = context.host.run_in(context.state, request, context.caller, context.deadline);
      std::ranges::move(response.reply.images, std::back_inserter(reply.images));
      reply.data.results.push_back(envelope(response));
      const std::size_t number = reply.data.results.size();
      if (const auto& error = response.error) {
        const std::string message = fmt::format("Step {} of {} ({}) failed, after {} done: {}", number, steps.size(),
                                                step.command, number - 1, error->message);
        // Steps have run, so this is no longer a usage error.
        throw PartialFailure(
            {error->code == Code::invalid_args ? Code::action_failed : error->code, message, error->suggestion},
            std::move(reply));
      }
      reply.text += fmt::format("{}{}. {}", number == 1 ? "" : "\n", number, text_of(response));
      reply.data.completed = number;
      context.report({static_cast<int>(number), static_cast<int>(steps.size()), step.command});
    }
    return reply;
  }
};

}  // namespace

void batch_command(Table& table) { table.add<Batch>(); }

}  // namespace handrail
