// Runs several commands under one lock of the session.
#include <algorithm>

#include "api/host.hpp"
#include "engine/changes.hpp"
#include "engine/wait.hpp"

namespace handrail {
namespace {

struct BatchResult {
  std::vector<Envelope> results{};
  std::size_t completed = 0;
  std::size_t total = 0;
  std::optional<std::vector<ChangeData>> changes{};  // Of a quiet one.
};
HANDRAIL_DATA(BatchResult, (), results, completed, total, changes)

// Of an action that did just as it was asked, nothing.
std::string news_of(const BatchStep& step, const Response& response) {
  const bool is_plain = find_command(step.command)->effect != Effect::reads && step.command != "eval" &&
                        response.reply.events.empty() && !contains(response.reply.text, "\n") &&
                        !contains(response.reply.text, "not confirmed");
  return is_plain ? "" : text_of(response);
}

// `start` stands in for what the caller was last told, if that is nothing.
void add_changes(Context& context, const ViewPtr& start, Reply<BatchResult>& reply) {
  Session& session = context.session;
  reply.text += fmt::format("{}{} done", reply.text.empty() ? "" : "\n", count_of(reply.data.completed, "step"));
  const ViewPtr before = session.told.view() ? session.told.view() : start;
  if (!before || session.as<LiveBackend>() == nullptr) return;
  try {
    const ViewPtr after = session.capture({.bounds = true}, capture_deadline(context.deadline));
    const SnapshotOptions options{.format = context.request.format};
    const Changes changes = before->tree.first_with(unread) ? Changes{.text = show(session, after, {}, options).text}
                                                            : report_action(session, before, after, options);
    reply.text += "\n" + (changes.text.empty() ? "no change in the tree" : changes.text);
    reply.data.changes = changes.data;
  } catch (const Error& error) {
    reply.events.push_back({"busy", "the result could not be read: " + error.message});
  }
}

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
  bool quiet = option("quiet", "Tell the actions' changes once, at the end.");

  Reply<BatchResult> run(Context& context) const {
    Reply<BatchResult> reply{.data = {.total = steps.size()}};
    Session& session = context.session;
    const ViewPtr start = quiet && !session.told.view() && session.as<LiveBackend>() != nullptr
                              ? session.capture({}, context.deadline)
                              : nullptr;
    std::tie(session.is_in_batch, session.is_quiet) = std::pair(true, quiet);
    std::unique_ptr<Session, void (*)(Session*)> ends(&session,
                                                      [](Session* its) { its->is_in_batch = its->is_quiet = false; });
    const auto conclude = [&] {
      ends.reset();
      if (quiet) add_changes(context, start, reply);
    };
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
        conclude();
        // Steps have run, so this is no longer a usage error.
        throw PartialFailure(
            {error->code == Code::invalid_args ? Code::action_failed : error->code, message, error->suggestion},
            std::move(reply));
      }
      if (const std::string text = quiet ? news_of(step, response) : text_of(response); !quiet || !text.empty())
        reply.text += fmt::format("{}{}. {}", reply.text.empty() ? "" : "\n", number, text);
      reply.data.completed = number;
      context.report({static_cast<int>(number), static_cast<int>(steps.size()), step.command});
    }
    conclude();
    return reply;
  }
};

}  // namespace

void batch_command(Table& table) { table.add<Batch>(); }

}  // namespace handrail
