// The tools that run other tools.

#include <algorithm>

#include "base/text.hpp"

#include "frontends/compat/selenium/call.hpp"

namespace handrail::selenium {
namespace {

constexpr std::size_t max_steps = 20;
constexpr std::size_t max_tasks = 10;

struct Run {
  std::string text;
  std::vector<std::string> images;
  int succeeded = 0;
  int failed = 0;
  int skipped = 0;
};

void check_steps(const JsonArray& steps) {
  if (steps.empty() || steps.size() > max_steps)
    reject(fmt::format("steps takes 1 to {} entries", max_steps), "Split them up.");
  for (const Json& step : steps) {
    const std::string_view tool = string_at(step, "tool");
    if (tool == "batch_execute" || tool.starts_with("parallel_"))
      reject(printable(tool) + " cannot be a step", "Call it by itself.");
  }
}

Run run_steps(const Call& call, const JsonArray& steps, const std::optional<std::string>& session) {
  Run run;
  bool has_stopped = false;
  int number = 0;
  for (const Json& step : steps) {
    const std::string title = fmt::format("Step {}: {}", ++number, printable(abbreviate(string_at(step, "tool"), 100)));
    if (has_stopped) {
      ++run.skipped;
      run.text += "\n\n[SKIP] " + title;
      continue;
    }
    JsonObject arguments =
        member(step, "arguments").is_object() ? member(step, "arguments").get_object() : JsonObject();
    // The page is shown once, at the end, unless a step asks for it.
    JsonObject wanted = &step == &steps.back() ? JsonObject() : JsonObject{{"includeSnapshot", false}};
    for (const Json* more : {&member(call.arguments, "globalExpectation"),
                             &member(member(step, "arguments"), "expectation"), &member(step, "expectation")}) {
      if (!more->is_object()) continue;
      for (const auto& entry : more->get_object()) wanted[entry.key()] = entry.value();
    }
    arguments["expectation"] = std::move(wanted);
    CliOutput outcome = perform(string_at(step, "tool"), arguments, call.state, call.dispatch, session);
    ++(outcome.status == 0 ? run.succeeded : run.failed);
    run.text += fmt::format("\n\n[{}] {}\n{}", outcome.status == 0 ? "OK" : "FAIL", title, outcome.out);
    std::ranges::move(outcome.images, std::back_inserter(run.images));
    has_stopped = outcome.status != 0 && call.flag("stopOnFirstError", true) && !flag_at(step, "continueOnError");
  }
  return run;
}

std::string batch_execute(Call& call) {
  check_steps(array_at(call.arguments, "steps"));
  Run run = run_steps(call, array_at(call.arguments, "steps"), std::nullopt);
  call.images = std::move(run.images);
  call.has_failed = run.failed > 0;
  return fmt::format("Batch execution complete: {} succeeded, {} failed, {} skipped{}", run.succeeded, run.failed,
                     run.skipped, run.text);
}

Run run_task(Call& call, const Json& given) {
  const Call task(given, call.state, call.dispatch, "");
  std::string id = task.text("sessionId");
  std::unique_lock lock(call.state.mutex);
  const bool is_new = !call.state.sessions.contains(id);
  lock.unlock();
  try {
    if (is_new) id = create_session(call, id, {task.text("browser"), task.texts("tags")});
  } catch (const Error& error) {
    return {.text = "no session\n" + std::string(trim(error_text(error))), .images = {}, .failed = 1};
  }
  Run run = run_steps(call, array_at(given, "steps"), id);
  if (is_new && call.flag("destroyCreatedSessions", false)) destroy_session(call, id);
  run.text.insert(0, "session " + id);
  return run;
}

std::string parallel_execute(Call& call) {
  const JsonArray& tasks = array_at(call.arguments, "tasks");
  if (tasks.empty() || tasks.size() > max_tasks)
    reject(fmt::format("tasks takes 1 to {} entries", max_tasks), "Split them up.");
  for (const Json& task : tasks) {
    check_steps(array_at(task, "steps"));
    const std::string_view id = string_at(task, "sessionId");
    if (!id.empty() && std::ranges::count(tasks, id, [](const Json& each) { return string_at(each, "sessionId"); }) > 1)
      reject("Several tasks name the session " + quote_brief(id), "Give each its own, or join them.");
  }
  std::vector<Run> runs(tasks.size());
  in_parallel(tasks.size(), [&](std::size_t at) { runs[at] = run_task(call, tasks[at]); });
  const auto completed = std::ranges::count(runs, 0, &Run::failed);
  std::string text =
      fmt::format("Parallel execution complete: {} completed, {} failed", completed, std::ssize(runs) - completed);
  int number = 0;
  for (Run& run : runs) {
    text += fmt::format("\n\n== Task {} {}: {}", ++number, run.failed == 0 ? "completed" : "failed", run.text);
    std::ranges::move(run.images, std::back_inserter(call.images));
  }
  return text;
}

}  // namespace

std::vector<Tool> batch_tools() {
  const std::vector<Field> step{
      {"tool", "string"}, {"arguments?", "object"}, {"expectation?", "object"}, {"continueOnError?", "boolean"}};
  return {
      {"batch_execute",
       "Run up to 20 tools in order. Only the last shows the page, unless an expectation says so.",
       {{"steps", "[object]", "", step}, {"stopOnFirstError?", "boolean"}, {"globalExpectation?", "object"}},
       Effect::browses,
       false,
       batch_execute},
      {"parallel_execute",
       "Run up to 10 lists of tools at once, each in a session of its own.",
       {{"tasks",
         "[object]",
         "",
         {{"sessionId?", "string"}, {"browser?", "string"}, {"tags?", "[string]"}, {"steps", "[object]", "", step}}},
        {"destroyCreatedSessions?", "boolean"}},
       Effect::browses,
       false,
       parallel_execute},
  };
}

}  // namespace handrail::selenium
