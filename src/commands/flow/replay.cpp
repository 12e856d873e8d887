#include "commands/flow/replay.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/address.hpp"
#include "commands/areas.hpp"
#include "commands/explore/urls.hpp"
#include "commands/flow/junit.hpp"
#include "commands/flow/script.hpp"
#include "commands/guard.hpp"
#include "commands/host.hpp"
#include "commands/output_file.hpp"
#include "engine/wait.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace handrail::flow {
namespace {

// Whoever was recorded took longer between steps than a replay does.
constexpr Millis element_patience{4000};
constexpr std::size_t min_masked_bytes = 4;
constexpr std::size_t max_listed = 100;

using Values = std::map<std::string, std::string>;

// Only variables with this prefix are read, so that a flow cannot type out the rest of the environment.
Values values_for(const Context& context, const std::vector<Step>& steps) {
  Values given;
  for (const std::string& pair : context.args.texts("var")) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos || !is_variable_name(pair.substr(0, equals)))
      misuse(command_named("replay"), "--var takes NAME=VALUE");
    given[pair.substr(0, equals)] = pair.substr(equals + 1);
  }
  if (context.args.has("junit")) require_replaceable(context, context.args.text("junit"), FileKind::junit);
  Values values;
  for (const Step& step : steps) {
    for (const auto& [name, value] : given) {
      if (contains(to_json_text(step.args), "${" + name + "}"))
        throw Error(
            Code::invalid_args,
            fmt::format("Line {} has ${{{}}} in quotes, where it is plain text, so no step was run", step.line, name),
            "Write the variable outside the quotes, as in 'Hello '${NAME}.");
    }
    for (const std::string& name : variables_in(step.args)) {
      const std::string setting = "HANDRAIL_VAR_" + name;
      values[name] = given.contains(name) ? given[name] : os::setting(context.request.environment, setting);
      if (values[name].empty() && !given.contains(name))
        throw Error(
            Code::invalid_args,
            fmt::format("Line {} needs the variable {}, so no step was run", step.line, printable(name)),
            fmt::format("Set {} in the environment, or pass --var {}=VALUE.", printable(setting), printable(name)));
    }
  }
  return values;
}

std::string masked(std::string text, const Values& values) {
  for (const auto& [name, value] : values) {
    if (value.size() < min_masked_bytes) continue;
    const std::string quoted = quote(value);
    for (const std::string& form : {value, quoted.substr(1, quoted.size() - 2)})
      text = replaced(text, form, fmt::format("${{{}}}", name));
  }
  return text;
}

// The site that the flow begins on is moved to `base`.
void move_site(std::vector<Step>& steps, const std::string& base) {
  std::string from;
  for (Step& step : steps) {
    const Json* url = step.args.if_contains("url");
    const std::string given(url != nullptr ? string_of(*url) : "");
    if (!given.starts_with("http")) continue;
    if (from.empty()) from = explore::scope_of(explore::tidy_url(given));
    if (!from.empty() && (given + "/").starts_with(from))
      step.args["url"] = base + (base.ends_with('/') ? "" : "/") + given.substr(std::min(from.size(), given.size()));
  }
}

// The replay's own target and browser take the place of the flow's.
void adapt(Step& step, const Args& args) {
  if (args.has("app") || args.has("window")) {
    step.args.erase("app");
    step.args.erase("window");
  }
  if (args.has("device") && step.args.contains("device")) step.args["device"] = args.text("device");
  for (const Param& param : with_browser_params({})) {
    if (step.command == "open" && args.has(param.name)) step.args[param.name] = args.all().at(param.name);
  }
}

void check(const Step& step, const Request& request) {
  const Command& command = command_named(step.command);
  if (command.reach != Reach::session || command.name == "batch" || command.name == "record" ||
      command.name == "replay")
    throw Error(Code::invalid_args, fmt::format("`{}` cannot be a step", command.name), "Remove the line.");
  const Args args(command, step.args, request.folder);
  for (const Param& param : command.params) {
    if (param.type == Type::target && parse_ref(args.text(param.name)))
      throw Error(Code::invalid_args,
                  fmt::format("The ref {} means nothing in another session", printable(args.text(param.name))),
                  R"(Put a locator in its place, such as 'button "Edit" in "Ada"'.)");
  }
  if (request.policy) enforce(*request.policy, command, args, request.folder);
}

// If it does not come, the step says so itself.
void await_element(Context& context, const Step& step) {
  const Json* target = step.args.if_contains("ref");
  if (target == nullptr || step.command == "wait" || step.command == "assert" || !context.session.has_target()) return;
  try {
    wait_for(context.session, {.element = std::string(string_of(*target))}, context.deadline.within(element_patience));
  } catch (const Error&) {
    return;
  }
}

}  // namespace

Reply replay(Context& context) {
  const Args& args = context.args;
  const std::string path = args.text("flow");
  std::vector<Step> steps = parse_flow(os::read_file(path), path);
  const Values values = values_for(context, steps);
  Request request = context.request;
  request.folder = os::folder_of(path);
  request.format = Format::text;
  request.takes_images = false;
  request.tab.clear();
  for (Step& step : steps) step.args = with_values(std::move(step.args), values);
  if (args.has("base-url"))
    move_site(steps, url_for(args.text("base-url"), context.request.folder, request.policy.get()));
  for (Step& step : steps) {
    adapt(step, args);
    try {
      check(step, request);
    } catch (const Error& error) {
      reject_line(path, step.line, {error.code, masked(error.message, values), error.suggestion});
    }
  }

  JsonArray results;
  std::vector<std::string> lines;
  std::optional<Error> failure;
  std::size_t passed = 0;
  for (const Step& step : steps) {
    JsonObject& result =
        results.emplace_back(JsonObject{{"line", step.line}, {"step", step.text}, {"status", "skipped"}}).get_object();
    if (failure) continue;
    const auto start = Clock::now();
    await_element(context, step);
    request.command = step.command;
    request.args = step.args;
    const Response response = context.host.run_in(context.session, request, context.caller, context.deadline);
    result["ms"] = std::chrono::duration_cast<Millis>(Clock::now() - start).count();
    result["status"] = response.error ? "failed" : "passed";
    if (lines.size() < max_listed || response.error)
      lines.push_back(fmt::format("{} {}", response.error ? "FAILED" : "ok", step.text));
    if (const auto& error = response.error) {
      const std::string more = response.reply.text.empty() ? "" : "\n" + response.reply.text;
      const Error cause(error->code == Code::invalid_args ? Code::action_failed : error->code,
                        masked(error->message + more, values), masked(error->suggestion, values));
      result["error"] = error_json(cause);
      failure = {cause.code,
                 fmt::format("Step {} of {} failed, at line {} of {}: {}", passed + 1, steps.size(), step.line,
                             printable(path), cause.message),
                 cause.suggestion};
    } else if (++passed; context.caller.on_progress) {
      context.caller.on_progress({static_cast<int>(passed), static_cast<int>(steps.size()), step.command});
    }
  }
  lines.push_back(fmt::format("{} of {} passed", passed, count_of(steps.size(), "step")));
  if (args.has("junit")) {
    save_output(context, args.text("junit"), FileKind::junit,
                junit_report(os::relative_path(path, request.folder), results));
    lines.push_back("saved the results to " + printable(args.text("junit")));
  }
  Reply reply{join(lines, "\n"),
              JsonObject{{"passed", passed}, {"total", steps.size()}, {"steps", std::move(results)}}};
  if (failure) throw PartialFailure(*failure, std::move(reply));
  return reply;
}

}  // namespace handrail::flow
