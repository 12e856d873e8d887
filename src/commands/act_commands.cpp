// Commands that change a target.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/host.hpp"
#include "engine/actions.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

using Action = Reply (*)(Operation&, const std::string& target, const Args&);

// Every action starts the same way.
template <Action Run>
Reply acting(Context& context) {
  Operation operation = start_operation(context);
  return Run(operation, context.args.text("ref"), context.args);
}

template <Reply (*Run)(Operation&, std::string_view)>
Reply plain(Operation& operation, const std::string& target, const Args& /*args*/) {
  return Run(operation, target);
}

template <Reply (*Run)(Operation&, std::string_view, bool), bool Wanted>
Reply setting(Operation& operation, const std::string& target, const Args& /*args*/) {
  return Run(operation, target, Wanted);
}

Reply click(Operation& operation, const std::string& target, const Args& args) {
  Click click{.count = args.integer("count", args.flag("double") ? 2 : 1),
              .modifiers = parse_modifiers(args.text("modifiers"))};
  if (click.count > 3) misuse(command_named("click"), "--count is 1, 2 or 3");
  if (args.flag("right") || args.text("button") == "right") click.button = Button::right;
  if (args.flag("middle") || args.text("button") == "middle") click.button = Button::middle;
  return actions::click(operation, target, click);
}

Reply fill(Operation& operation, const std::string& target, const Args& args) {
  return actions::fill(operation, target, args.text("text"));
}
Reply type(Operation& operation, const std::string& target, const Args& args) {
  return actions::type(operation, target, args.text("text"));
}
Reply press(Operation& operation, const std::string& target, const Args& args) {
  return actions::press(operation, target, args.text("key"));
}
Reply select(Operation& operation, const std::string& target, const Args& args) {
  return actions::select(operation, target, args.texts("options"));
}
Reply drag(Operation& operation, const std::string& target, const Args& args) {
  return actions::drag(operation, target, args.text("to"));
}

Reply scroll(Operation& operation, const std::string& given, const Args& args) {
  std::string target = given;
  if (args.has("selector")) {
    if (!target.empty() || trim(args.text("selector")).empty())
      misuse(command_named("scroll"), "`scroll` takes one ref or one selector");
    const ViewPtr view = operation.session().look({.selector = args.text("selector")}, operation.deadline());
    target = ref_id(operation.session().element(view, view->tree.first_with(selector_match).value_or(0)).ref);
  }
  if (!target.empty() && !args.has("direction") && !args.has("pixels")) return actions::reveal(operation, target);
  const std::string direction = args.text("direction");
  return actions::scroll(operation, target,
                         {.vertical = direction != "left" && direction != "right",
                          .sign = direction == "up" || direction == "left" ? -1 : 1,
                          .pixels = args.integer("pixels")});
}

Reply upload(Operation& operation, const std::string& target, const Args& args) {
  const std::vector<std::string> paths = args.texts("files");
  // A browser takes a missing file for an empty one.
  for (const std::string& path : paths) os::require_readable(path);
  if (!args.has("selector")) return actions::upload(operation, target, paths);
  const std::string selector = args.text("selector");
  if (!target.empty() || trim(selector).empty())
    misuse(command_named("upload"), "`upload` takes one ref or one selector");
  operation.session().look({}, operation.deadline());
  operation.begin_without_subject();
  operation.session().browsing().give_files(selector, paths, operation.deadline());
  return operation.finish("upload",
                          fmt::format("gave {} to {}", count_of(paths.size(), "file"), quote_brief(selector)));
}

Reply dialog(Operation& operation, const std::string& /*target*/, const Args& args) {
  const bool accepts = args.text("answer") == "accept";
  if (!accepts && !args.text("text").empty()) misuse(command_named("dialog"), "Only `accept` takes text");
  operation.begin_without_subject();
  const std::string answered =
      operation.session().browsing().answer_dialog(accepts, args.optional_text("text"), operation.deadline());
  return operation.finish("dialog", fmt::format("{} the {}", accepts ? "accepted" : "dismissed", answered));
}

// The browser's own question was answered at once, to keep the page usable. To accept it is to try again.
Reply answer(Context& context) {
  auto question = std::exchange(context.session.leave_question, std::nullopt);
  if (!question) return acting<dialog>(context);
  if (context.args.text("answer") != "accept") return {"stayed on the page", JsonObject{{"action", "dialog"}}};
  Request request = context.request;
  std::tie(request.command, request.args) = std::move(*question);
  if (std::ranges::count(command_named(request.command).params, "discard", &Param::name) == 0)
    misuse(command_named("dialog"), fmt::format("`{}` does not leave unsaved work", request.command),
           "Run `reload --discard` first. ");
  request.args["discard"] = true;
  Response response = context.host.run_in(context.session, request, context.caller);
  if (response.error) throw Error(*response.error);
  return std::move(response.reply);
}

Reply eval(Context& context) {
  Json result = context.session.browsing().evaluate(context.args.text("script"), context.deadline);
  return {to_json_text(result), JsonObject{{"result", std::move(result)}}};
}

Reply batch(Context& context) {
  const JsonArray& steps = context.args.steps("steps");
  std::vector<std::string> texts;
  JsonArray results;
  std::vector<std::string> images;
  const auto so_far = [&](std::size_t completed) {
    return Reply{join(texts, "\n"),
                 JsonObject{{"results", results}, {"completed", completed}, {"total", steps.size()}},
                 {},
                 images};
  };
  context.session.is_in_batch = true;
  const std::unique_ptr<Session, void (*)(Session*)> ends(&context.session,
                                                          [](Session* session) { session->is_in_batch = false; });
  for (const Json& step : steps) {
    Request request = context.request;
    request.command = string_at(step, "command");
    request.args = member(step, "args").as_object();
    request.tab.clear();
    Response response = context.host.run_in(context.session, request, context.caller, context.deadline);
    std::ranges::move(response.reply.images, std::back_inserter(images));
    results.push_back(envelope(response));
    const std::size_t number = results.size();
    if (const auto& error = response.error) {
      const std::string message = fmt::format("Step {} of {} ({}) failed, after {} done: {}", number, steps.size(),
                                              request.command, number - 1, error->message);
      // Steps have run, so this is no longer a call that was merely wrong.
      throw PartialFailure(
          {error->code == Code::invalid_args ? Code::action_failed : error->code, message, error->suggestion},
          so_far(number - 1));
    }
    texts.push_back(fmt::format("{}. {}", number, text_of(response)));
    if (context.caller.on_progress)
      context.caller.on_progress({static_cast<int>(number), static_cast<int>(steps.size()), request.command});
  }
  return so_far(steps.size());
}

}  // namespace

Operation start_operation(const Context& context) {
  const Millis patience = context.args.has("timeout") ? context.deadline.left() : default_patience;
  return {context.session, {context.deadline, patience}, context.request.format};
}

std::vector<Command> act_commands() {
  constexpr std::string_view area = "Act";
  const Param ref{"ref", Type::target, Place::required, "The element."};
  const Param focus_or_ref{"ref", Type::target, Place::optional, "The element; by default, the one with the focus."};
  return {
      {.name = "click",
       .area = area,
       .summary = "Click an element.",
       .params =
           {ref,
            {"double", Type::flag, Place::option, "Twice."},
            {"right", Type::flag, Place::option, "With the right button."},
            {"middle", Type::flag, Place::option, "With the middle button."},
            {"button", Type::text, Place::option, "The button, by name.", {"left", "right", "middle"}},
            {"count", Type::integer, Place::option, "1, 2 or 3 times.", {}, 1},
            {"modifiers", Type::text, Place::option, "Keys to hold, such as Control+Shift.", {}, 0, "--modifier"}},
       .example = "click e7",
       .run = acting<click>},
      {.name = "fill",
       .area = area,
       .summary = "Replace a field's value, and read it back.",
       .params = {ref,
                  {"text", Type::text, Place::required, "The value. A date is YYYY-MM-DD; a slider takes a number."}},
       .example = "fill e3 kettle",
       .run = acting<fill>},
      {.name = "type",
       .area = area,
       .summary = "Type text key by key, after what the field holds.",
       .params = {focus_or_ref, {"text", Type::text, Place::required, "The text."}},
       .example = "type e3 kettle",
       .more_time = [](const Args& args) { return Millis(30 * args.text("text").size()); },
       .run = acting<type>},
      {.name = "press",
       .area = area,
       .summary = "Press a key or a chord.",
       .params = {focus_or_ref, {"key", Type::text, Place::required, "Such as Enter, Escape, ArrowDown or Control+a."}},
       .example = "press Enter",
       .run = acting<press>},
      {.name = "select",
       .area = area,
       .summary = "Choose options in a list, a combobox, a radio group or a tab list; or select the element itself.",
       .params = {ref, {"options", Type::texts, Place::optional, "Each by its label or, failing that, its value."}},
       .example = "select e10 Express",
       .run = acting<select>},
      {.name = "check",
       .area = area,
       .summary = "Turn on a checkbox, a radio button, a switch or a toggle button.",
       .params = {ref},
       .example = "check e8",
       .run = acting<setting<actions::set_checked, true>>},
      {.name = "uncheck",
       .area = area,
       .summary = "Turn off a checkbox, a switch or a toggle button.",
       .params = {ref},
       .example = "uncheck e8",
       .run = acting<setting<actions::set_checked, false>>},
      {.name = "toggle",
       .area = area,
       .summary = "Flip an element's checked, pressed or expanded state.",
       .params = {ref},
       .example = "toggle e8",
       .run = acting<plain<actions::toggle>>},
      {.name = "expand",
       .area = area,
       .summary = "Open a disclosure, a tree item, a menu button or a combobox.",
       .params = {ref},
       .example = "expand e9",
       .run = acting<setting<actions::set_expanded, true>>},
      {.name = "collapse",
       .area = area,
       .summary = "Close what `expand` opens.",
       .params = {ref},
       .example = "collapse e9",
       .run = acting<setting<actions::set_expanded, false>>},
      {.name = "focus",
       .area = area,
       .summary = "Move the keyboard focus to an element. On the desktop, this raises its window.",
       .params = {ref},
       .example = "focus e3",
       .run = acting<plain<actions::focus>>},
      {.name = "hover",
       .area = area,
       .summary = "Rest the pointer on an element.",
       .params = {ref},
       .example = "hover e7",
       .run = acting<plain<actions::hover>>},
      {.name = "drag",
       .area = area,
       .summary = "Drag an element onto another.",
       .params = {{"ref", Type::target, Place::required, "What is dragged.", {}, 0, "--from"},
                  {"to", Type::target, Place::required, "Where it is dropped."}},
       .example = "drag e7 e12",
       .run = acting<drag>},
      {.name = "scroll",
       .area = area,
       .summary = "Scroll in a direction; or, given only an element, bring it into view.",
       .params =
           {{"ref", Type::target, Place::optional, "A scroller, or anything in one. By default, the page."},
            {"direction", Type::text, Place::optional, "Down by default.", {"up", "down", "left", "right"}},
            {"pixels", Type::integer, Place::optional, "How far; most of a screenful by default.", {}, 1, "--amount"},
            {"selector", Type::text, Place::option, "A CSS selector in place of the ref."}},
       .example = "scroll down 600",
       .effect = Effect::browses,
       .run = acting<scroll>},
      {.name = "menu",
       .area = area,
       .summary = "Open an element's context menu. A web page must draw its own.",
       .params = {ref},
       .example = "menu e7",
       .run = acting<plain<actions::menu>>},
      {.name = "upload",
       .area = area,
       .summary = "Give files to a file field, to a button that asks for them, or to an open file chooser.",
       .params = {{"ref", Type::target, Place::optional, "The field or the button."},
                  {"files", Type::paths, Place::required, "The files."},
                  {"selector", Type::text, Place::option,
                   "A CSS selector in place of the ref. The field may be hidden."}},
       .example = "upload e5 photo.jpg",
       .run = acting<upload>},
      {.name = "dialog",
       .area = area,
       .summary = "Answer the page's alert, confirm or prompt.",
       .params = {{"answer", Type::text, Place::required, "The answer.", {"accept", "dismiss"}},
                  {"text", Type::text, Place::optional, "For a prompt."}},
       .example = "dialog accept",
       .run = answer},
      {.name = "eval",
       .area = area,
       .summary = "Run JavaScript in the page's own world, await it, and print the result as JSON.",
       .params = {{"script", Type::text, Place::required, "An expression, statements, or a function to call."}},
       .example = "eval document.title",
       .run = eval},
      {.name = "batch",
       .area = area,
       .summary = "Run several commands, stopping at the first that fails.",
       .params = {{"steps", Type::steps, Place::required,
                   R"(Command lines, or a JSON array of {"command", "args"}. With none, standard input is read.)"}},
       .example = "batch 'fill e3 kettle' 'press Enter'",
       .effect = Effect::reads,
       .may_launch = true,
       .run = batch},
  };
}

}  // namespace handrail
