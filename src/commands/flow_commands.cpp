// Commands that turn a session into a test.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/flow/recorder.hpp"
#include "commands/flow/replay.hpp"
#include "commands/host.hpp"
#include "commands/output_file.hpp"
#include "engine/assertion.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

Reply run_record(Context& context) {
  const Args& args = context.args;
  const std::string path = args.text("path");
  const bool starts = args.text("action") == "start";
  if (starts == path.empty())
    misuse(command_named("record"), starts ? "`record start` needs a file" : "`record stop` takes no file");
  std::shared_ptr<flow::Recorder>& recorder = context.host.recorder_of(context.request.session);
  if (starts) {
    if (recorder)
      throw Error(Code::action_failed, "This session is being recorded to " + printable(recorder->path()),
                  "Run `record stop` first.");
    if (os::exists(path) && !args.flag("overwrite") && !os::read_file(path).empty())
      throw Error(Code::file_error, printable(path) + " exists", "Name another file, or pass --overwrite.");
    require_replaceable(context, path, FileKind::any);
    recorder = std::make_shared<flow::Recorder>(path, context);
    return {"recording to " + printable(path), JsonObject{{"path", path}}};
  }
  const std::shared_ptr<flow::Recorder> ended = std::exchange(recorder, nullptr);
  if (!ended) throw Error(Code::action_failed, "This session is not being recorded", "Run `record start FILE` first.");
  note_output(context, ended->path());
  const std::vector<std::string> variables = ended->variables();
  std::string text = fmt::format("saved {} to {}", count_of(static_cast<std::size_t>(ended->steps()), "step"),
                                 printable(ended->path()));
  if (!variables.empty()) text += "\nto replay it, set HANDRAIL_VAR_" + join(variables, ", HANDRAIL_VAR_");
  return {text, JsonObject{{"path", ended->path()},
                           {"steps", ended->steps()},
                           {"variables", JsonArray(variables.begin(), variables.end())}}};
}

// A snapshot's text, or else anything that --file takes.
std::vector<std::string> saved_lines(const Context& context, const std::string& path) {
  if (!os::exists(path))
    throw Error(Code::file_error, "There is no snapshot " + printable(path), "Save one with --update.");
  const std::string bytes = os::read_file(path);
  const std::string text = decode_text_file(bytes);
  std::vector<std::string> lines = lasting_lines(replaced(replaced(text, "\r\n", "\n"), "\r", "\n"));
  if (lines.empty()) {
    Session saved;
    saved.bind_other(context.host.backends().saved_file(bytes, path), 0);
    lines = lasting_snapshot(saved, "", context.deadline);
  }
  const auto is_fold = [](const std::string& line) {
    return line.ends_with(" folded)") || line.ends_with("made without --full)\"");
  };
  if (std::ranges::any_of(lines, is_fold))
    throw Error(Code::file_error, printable(path) + " has folds", "Save it with `snapshot --full`, or with --update.");
  return lines;
}

Reply compare_snapshot(Context& context) {
  const std::string path = context.args.text("snapshot");
  const std::string root = context.args.text("ref");
  if (!context.args.flag("update"))
    return assert_snapshot(context.session, root, saved_lines(context, path), context.deadline);
  const std::vector<std::string> lines = lasting_snapshot(context.session, root, context.deadline);
  if (lines.empty())
    throw Error(Code::action_failed, "There is nothing to save", "Wait until the target shows something.");
  save_output(context, path, FileKind::any, join(lines, "\n") + "\n");
  return {fmt::format("saved {} to {}", count_of(lines.size(), "line"), printable(path)),
          JsonObject{{"holds", true}, {"path", path}}};
}

Reply run_assert(Context& context) {
  const Args& args = context.args;
  const auto refuse = [](const std::string& why) { misuse(command_named("assert"), why); };
  const bool has_condition = args.has("text") || args.has("state") || args.has("value") || args.has("url");
  if (args.has("snapshot") && (has_condition || args.flag("gone"))) refuse("--snapshot takes no other condition");
  if (args.flag("update") && !args.has("snapshot")) refuse("--update needs --snapshot FILE");
  if (!args.has("snapshot") && !has_condition && !args.has("ref"))
    refuse("`assert` needs an element, --text, --url or --snapshot");
  if ((args.has("state") || args.has("value")) && !args.has("ref")) refuse("--state and --value need an element");
  if ((args.has("text") && trim(args.text("text")).empty()) || (args.has("url") && args.text("url").empty()))
    refuse("Empty text is in everything");
  bind_file(context);
  if (args.has("snapshot")) return compare_snapshot(context);
  return assert_that(
      context.session,
      {args.optional_text("text"), args.text("ref"), args.text("state"), args.text("url"), args.flag("gone")},
      args.optional_text("value"), context.deadline);
}

}  // namespace

std::vector<Command> flow_commands() {
  constexpr std::string_view area = "Flows";
  return {
      {.name = "record",
       .area = area,
       .summary = "Save what the session does as a flow, with locators for refs and variables for passwords.",
       .params = {{"action", Type::text, Place::required, "Which.", {"start", "stop"}},
                  {"path", Type::path, Place::optional, "For `start`: the flow's file."},
                  {"overwrite", Type::flag, Place::option, "Replace the file if it exists."}},
       .example = "record start checkout.flow",
       .effect = Effect::browses,
       .takes_target = true,
       .run = run_record},
      {.name = "assert",
       .area = area,
       .summary =
           "Fail unless text, an element, a state, a value, an address or a saved snapshot is there, or soon is.",
       .params = {{"ref", Type::target, Place::optional,
                   "An element to be there. The other conditions are then about it."},
                  {"text", Type::text, Place::option, "Text to be shown, in any case."},
                  {"state", Type::text, Place::option, "A state, as for `is`."},
                  {"value", Type::text, Place::option, "A field's whole value."},
                  {"url", Type::text, Place::option, "A part of the address, with * for any characters."},
                  {"gone", Type::flag, Place::option, "Assert the opposite.", {}, 0, "--not"},
                  {"snapshot", Type::path, Place::option,
                   "A full snapshot, saved as text or JSON. Refs and the focus do not count."},
                  {.name = "update", .type = Type::flag, .help = "Write that file instead.", .writes = true},
                  file_param()},
       .example = "assert e8 --state checked",
       .effect = Effect::reads,
       .timeout = Millis(4000),
       .takes_target = true,
       .run = run_assert},
      {.name = "replay",
       .area = area,
       .summary = "Run a flow, stopping at the first step that fails.",
       .params = with_browser_params(
           {{"flow", Type::path, Place::required, "The file."},
            {"var", Type::texts, Place::option,
             "NAME=VALUE for ${NAME}; repeat it for more. HANDRAIL_VAR_NAME does the same."},
            {"base-url", Type::text, Place::option, "Run it on this site in place of the one that it first opens."},
            {.name = "junit",
             .type = Type::path,
             .help = "Write the results to this file, as JUnit XML.",
             .writes = true}}),
       .example = "replay checkout.flow --junit results.xml",
       .effect = Effect::reads,
       .timeout = Millis(1'800'000),
       .may_launch = true,
       .takes_target = true,
       .run = flow::replay},
  };
}

}  // namespace handrail
