// Commands that read a target and leave it as it is.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/host.hpp"
#include "commands/output_file.hpp"
#include "engine/actions.hpp"
#include "engine/screenshot.hpp"
#include "engine/wait.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

// Models refuse a larger one, and with it the whole conversation.
constexpr int max_image_side = 1999;

Style style_of(const Args& args) { return {.bounds = args.flag("bounds"), .urls = args.flag("urls")}; }

Reply run_snapshot(Context& context) {
  bind_file(context);
  SnapshotOptions options = snapshot_options(context);
  options.root = context.args.text("root");
  options.selector = context.args.text("selector");
  options.diff = context.args.flag("diff");
  if (context.args.has("selector") && trim(options.selector).empty())
    misuse(command_named("snapshot"), "--selector is empty");
  return snapshot(context.session, options, context.deadline);
}

Reply run_find(Context& context) {
  const Args& args = context.args;
  if (!args.has("role") && !args.has("name") && !args.has("text"))
    misuse(command_named("find"), "`find` needs --role, --name or --text");
  bind_file(context);
  FindOptions options{
      .query = {args.text("role"), args.optional_text("name"), args.optional_text("text"), args.flag("exact")},
      .root = args.text("root"),
      .format = context.request.format,
      .style = style_of(args)};
  if (args.has("limit")) options.limit = args.integer("limit");
  return find(context.session, options, context.deadline);
}

Json property_of(const Element& element, const std::string& property) {
  const Node& node = element.node();
  if (property == "text") {
    const std::string text = element.tree().text_of(element.index);
    return Json(text.empty() && !is(node.role, field) ? std::string(node.name) : text);
  }
  if (property == "bounds") return node.bounds ? Json(rect_json(*node.bounds)) : Json();
  if (property == "actions" || property == "states") {
    const auto actions = actions::supported_by(element);
    const auto states = state_names(node.flags);
    return property == "states" ? JsonArray(states.begin(), states.end()) : JsonArray(actions.begin(), actions.end());
  }
  if (property == "role") return Json(role_name(node.role));
  if (property == "url") return Json(node.url);
  return Json(property == "value" ? node.value : node.name);
}

Reply get(Context& context) {
  bind_file(context);
  const std::string property = context.args.text("property");
  const std::string target = context.args.text("ref");
  const CaptureOptions capture{.bounds = property == "bounds", .urls = property == "url"};
  Session& session = context.session;
  const Element element = target.empty() ? Element{.view = session.look(capture, context.deadline)}
                                         : session.resolve(session.look_for(target, capture, context.deadline), target);
  const Json value = property_of(element, property);
  std::vector<std::string> words;
  for (const Json& word : array_of(value)) words.emplace_back(string_of(word));
  std::string text = value.is_array() ? join(words, " ") : as_lines(string_of(value));
  if (value.is_object()) text = to_json_text(value);
  return {text,
          JsonObject{
              {"property", property}, {"ref", target.empty() ? Json() : Json(ref_id(element.ref))}, {"value", value}}};
}

Reply run_is(Context& context) {
  bind_file(context);
  const std::string target = context.args.text("ref");
  const bool holds = is_in_state(context.session, context.session.look_for(target, {}, context.deadline), target,
                                 context.args.text("state"));
  return {holds ? "true" : "false", holds};
}

Reply run_screenshot(Context& context) {
  const Args& args = context.args;
  const bool is_shown = context.request.takes_images;
  PictureOptions options{args.text("ref"), args.flag("full"), args.flag("annotate")};
  if (is_shown) options.max_side = max_image_side;
  Picture picture = screenshot(context.session, options, context.deadline);
  std::string path = args.text("path");
  if (path.empty() && !is_shown) path = os::timed_path("screenshots", "png");
  JsonObject data{{"format", "png"}, {"width", picture.width}, {"height", picture.height}};
  Reply reply{fmt::format("a picture of {}x{}", picture.width, picture.height)};
  if (!path.empty()) {
    save_output(context, path, FileKind::picture, picture.png);
    data["path"] = path;
    reply.text = fmt::format("saved {}x{} to {}", picture.width, picture.height, printable(path));
  }
  for (const std::string& line : picture.legend) reply.text += "\n- " + line;
  if (args.flag("annotate")) data["marks"] = std::move(picture.marks);
  reply.data = std::move(data);
  if (const std::string lower = ascii_lower(path);
      lower.ends_with(".jpg") || lower.ends_with(".jpeg") || lower.ends_with(".webp"))
    reply.events.push_back({"note", "the file is a PNG, whatever its name says"});
  if (is_shown) reply.images.push_back(std::move(picture.png));
  return reply;
}

Reply wait_for_load(Context& context) {
  const std::string busy = context.session.browsing().await_load(context.deadline);
  if (!busy.empty())
    throw Error(Code::timeout, "Waited in vain: " + busy,
                "Run `snapshot` to see what is there, or allow more time with --timeout.");
  return {"the page has loaded", JsonObject{{"loaded", true}}};
}

Reply wait(Context& context) {
  const Args& args = context.args;
  const Condition condition{args.optional_text("text"), args.text("ref"), args.text("state"), args.text("url"),
                            args.flag("gone")};
  const bool has_condition = condition.text || !condition.element.empty() || !condition.url.empty();
  if (std::ranges::count(std::array{has_condition, args.has("ms"), args.flag("load")}, true) != 1)
    misuse(command_named("wait"), "`wait` takes either milliseconds, or --load, or an element, --text or --url",
           "To limit a wait, use --timeout. ");
  if (args.has("state") && !args.has("ref")) misuse(command_named("wait"), "--state needs an element");
  if (has_condition) return wait_for(context.session, condition, context.deadline);
  if (args.flag("load")) return wait_for_load(context);
  context.deadline.within(Millis(args.integer("ms"))).await();
  return {fmt::format("waited {} ms", args.integer("ms")), JsonObject{{"waited_ms", args.integer("ms")}}};
}

std::vector<Param> with_style_params(std::vector<Param> params) {
  params.push_back({"urls", Type::flag, Place::option, "Show where links lead."});
  params.push_back({"bounds", Type::flag, Place::option, "Show each element's box. JSON always has it."});
  return params;
}

}  // namespace

Param file_param() {
  return {"file", Type::path, Place::option,
          "Make a saved snapshot, or a dump of an Android screen, the session's target."};
}

void bind_file(Context& context) {
  if (!context.args.has("file")) return;
  const std::string path = context.args.text("file");
  const std::string bytes = os::read_file(path);
  // The same file again keeps its refs.
  const Hash source = mix(hash_of(path), hash_of(bytes));
  if (!context.session.is_bound_to(source))
    context.session.bind_other(context.host.backends().saved_file(bytes, path), source);
}

std::string as_lines(std::string_view text) {
  if (!contains(text, "\n") && !text.starts_with("- ") && !text.starts_with("! ")) return printable(text);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(quote(line));
  return join(lines, "\n");
}

std::vector<Param> with_snapshot_params(std::vector<Param> params) {
  params.insert(
      params.end(),
      {{"full", Type::flag, Place::option, "Fold nothing."},
       {"interactive", Type::flag, Place::option, "Only controls, and what says where they are.", {}, 0, "-i"},
       {"depth", Type::integer, Place::option, "Fold what is nested deeper than this.", {}, 1},
       {"max-refs", Type::integer, Place::option, "The budget of refs; 200 by default.", {}, 1},
       {"max-tokens", Type::integer, Place::option, "The budget of tokens; 4000 by default.", {}, 1}});
  return with_style_params(std::move(params));
}

SnapshotOptions snapshot_options(const Context& context) {
  const Args& args = context.args;
  const Budget base = args.flag("full") ? Budget{Budget::unlimited, Budget::unlimited} : Budget();
  return {.format = context.request.format,
          .budget = {args.integer("max-tokens", base.tokens), args.integer("max-refs", base.refs),
                     args.integer("depth", base.depth)},
          .style = style_of(args),
          .controls_only = args.flag("interactive")};
}

std::vector<Command> look_commands() {
  constexpr std::string_view area = "Look";
  return {
      {.name = "snapshot",
       .area = area,
       .summary = "Show the target's tree, folded to fit a budget.",
       .params = with_snapshot_params(
           {{"root", Type::target, Place::option, "Show only this element or fold, from its start."},
            {"selector", Type::text, Place::option, "Show only the first element that this CSS selector matches."},
            {"diff", Type::flag, Place::option, "Show only what changed since the last snapshot."},
            file_param()}),
       .example = "snapshot --root e4",
       .effect = Effect::reads,
       .run = run_snapshot},
      {.name = "find",
       .area = area,
       .summary = "Search the whole tree, folded or not, and give each match a ref.",
       .params = with_style_params(
           {{"text", Type::text, Place::optional, "A part of the text, name, value or description, in any case."},
            {"role", Type::text, Place::option, "An ARIA role, or a native one such as summary."},
            {"name", Type::text, Place::option, "A part of the name, in any case."},
            {"exact", Type::flag, Place::option, "Match the whole name or text, with its case."},
            {"root", Type::target, Place::option, "Search only this element or fold."},
            {"limit",
             Type::integer,
             Place::option,
             "At most this many matches. Without it, text shows up to 100.",
             {},
             1},
            file_param()}),
       .example = "find --role button --name save",
       .effect = Effect::reads,
       .run = run_find},
      {.name = "get",
       .area = area,
       .summary = "Read one property of an element, or of the page.",
       .params = {{"ref", Type::target, Place::optional, "The element."},
                  {"property",
                   Type::text,
                   Place::required,
                   "What to read.",
                   {"text", "value", "bounds", "actions", "name", "title", "role", "states", "url"}},
                  file_param()},
       .example = "get e3 value",
       .effect = Effect::reads,
       .run = get},
      {.name = "is",
       .area = area,
       .summary = "Say whether an element is in a state now.",
       .params = {{"ref", Type::target, Place::required, "The element."},
                  {"state", Type::text, Place::required,
                   "visible, hidden, enabled, unchecked, editable, or any state that snapshots show."},
                  file_param()},
       .example = "is e8 checked",
       .effect = Effect::reads,
       .run = run_is},
      {.name = "screenshot",
       .area = area,
       .summary = "Save a PNG of the viewport, the whole page or an element.",
       .params = {{"ref", Type::target, Place::optional, "Only this element."},
                  {"path",
                   Type::path,
                   Place::optional,
                   "Where to save it; under HANDRAIL_HOME by default.",
                   {},
                   0,
                   "--output"},
                  {"full", Type::flag, Place::option, "The whole page.", {}, 0, "--full-page"},
                  {"annotate", Type::flag, Place::option, "Draw the controls' refs on it, and list them."}},
       .example = "screenshot page.png --annotate",
       .effect = Effect::reads,
       .run = run_screenshot},
      {.name = "wait",
       .area = area,
       .summary = "Wait for a time, or for text, an element, a state or an address to come or go.",
       .params = {{"ms", Type::integer, Place::optional, "Milliseconds."},
                  {"ref", Type::target, Place::optional, "An element to be there.", {}, 0, "--element"},
                  {"state", Type::text, Place::option, "A state for that element to be in, as for `is`."},
                  {"text", Type::text, Place::option, "Text to be shown, in any case."},
                  {"url", Type::text, Place::option, "A part of the address, with * for any characters."},
                  {"load", Type::flag, Place::option, "The page to finish a load that is under way."},
                  {"gone", Type::flag, Place::option, "Wait for the opposite.", {}, 0, "--absent"}},
       .example = "wait --text Saving --gone",
       .effect = Effect::reads,
       .run = wait},
  };
}

}  // namespace handrail
