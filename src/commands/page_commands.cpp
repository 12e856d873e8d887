// Commands that show a web page as the browser has it, outside handrail's own model.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/output_file.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

Reply source(Context& context) {
  const std::string html = context.session.browsing().source(context.args.text("selector"), context.deadline);
  if (context.request.format == Format::text) return {.text = as_lines(html)};
  return {.data = JsonObject{{"html", html}}};
}

Reply frame(Context& context) {
  const std::string selector = context.args.text("selector");
  context.session.browsing().enter_frame(selector, context.deadline);
  return {selector.empty() ? "back in the page" : "in the frame " + quote_brief(selector),
          JsonObject{{"selector", selector.empty() ? Json() : Json(selector)}}};
}

NativeQuery native_query(const Args& args) {
  using Kind = NativeQuery::Kind;
  const Command& command = command_named("axnodes");
  NativeQuery query{.selector = args.text("selector"),
                    .depth = args.integer("depth"),
                    .with_relatives = !args.flag("alone"),
                    .name = args.text("name"),
                    .role = args.text("role")};
  if (args.text("part") == "partial") query.kind = Kind::partial;
  if (args.text("part") == "query") query.kind = Kind::search;
  if (query.kind == Kind::partial && trim(query.selector).empty()) misuse(command, "A partial tree needs a selector");
  const auto only_for = [&](std::string_view name, bool fits, std::string_view parts) {
    if (args.has(name) && !fits) misuse(command, fmt::format("--{} goes with {}", name, parts));
  };
  only_for("selector", query.kind != Kind::full, "`partial` or `query`");
  only_for("depth", query.kind == Kind::full, "`full`");
  only_for("alone", query.kind == Kind::partial, "`partial`");
  only_for("name", query.kind == Kind::search, "`query`");
  only_for("role", query.kind == Kind::search, "`query`");
  return query;
}

Reply axnodes(Context& context) {
  const NativeQuery query = native_query(context.args);
  JsonObject data;
  data["nodes"] = context.session.browsing().native_nodes(query, context.deadline);
  if (context.request.format == Format::json) return {.data = std::move(data)};
  std::vector<std::string> lines;
  for (const Json& node : data["nodes"].get_array()) lines.push_back(to_json_text(node));
  return {.text = lines.empty() ? "no matches" : join(lines, "\n")};
}

Reply console(Context& context) {
  std::vector<std::string> lines;
  JsonArray data;
  for (const auto& [level, text] : context.session.browsing().take_console(context.deadline)) {
    lines.push_back(fmt::format("{} {}", printable(level), quote_brief(text, 1000)));
    data.push_back({{"level", level}, {"text", text}});
  }
  return {lines.empty() ? "no messages" : join(lines, "\n"), std::move(data)};
}

Reply pdf(Context& context) {
  const Args& args = context.args;
  const std::string size = args.text("paper");
  Paper paper{8.27,
              11.69,
              args.flag("landscape"),
              args.flag("background"),
              args.integer("scale", 100) / 100.0,
              args.text("pages")};
  if (size == "letter" || size == "legal")
    std::tie(paper.width, paper.height) = std::pair(8.5, size == "legal" ? 14 : 11);
  if (paper.scale > 2) misuse(command_named("pdf"), "--scale is 10 to 200");
  const std::string path = args.has("path") ? args.text("path") : os::timed_path("downloads", "pdf");
  const std::string bytes = context.session.browsing().print(paper, context.deadline);
  save_output(context, path, FileKind::pdf, bytes);
  return {fmt::format("saved {} to {}", count_of(bytes.size(), "byte"), printable(path)),
          JsonObject{{"path", path}, {"bytes", bytes.size()}}};
}

Reply pointer(Context& context) {
  const Point point{context.args.integer("x"), context.args.integer("y")};
  Browsing& browser = context.session.browsing();
  Operation operation = start_operation(context);
  const Rect view = context.session.look({.bounds = true}, context.deadline)->tree[0].bounds.value_or(Rect());
  if (!view.holds(point))
    misuse(command_named("pointer"),
           fmt::format("{},{} is outside the viewport, which is {}x{}", point.x, point.y, view.width, view.height));
  operation.begin_without_subject();
  browser.point_at(point, context.deadline);
  return operation.finish("pointer", fmt::format("moved the pointer to {},{}", point.x, point.y));
}

}  // namespace

std::vector<Command> page_commands() {
  constexpr std::string_view area = "Web pages";
  return {
      {.name = "source",
       .area = area,
       .summary = "Print the page's HTML as it is now, or an element's. Lines are quoted; --json has it exact.",
       .params = {{"selector", Type::text, Place::optional, "A CSS selector. The first match counts, shown or not."}},
       .example = "source form",
       .effect = Effect::reads,
       .run = source},
      {.name = "frame",
       .area = area,
       .summary = "Make selectors, `eval`, `source` and `axnodes` apply to a frame, until the tab has another page.",
       .params = {{"selector", Type::text, Place::optional, "A CSS selector of an <iframe>. Without one, the page."}},
       .example = "frame '#payment'",
       .effect = Effect::reads,
       .run = frame},
      {.name = "axnodes",
       .area = area,
       .summary = "Print Chrome's own accessibility nodes as JSON. `snapshot` is far smaller and faster.",
       .params = {{"part",
                   Type::text,
                   Place::optional,
                   "The whole tree (the default), one element with its relatives, or matches.",
                   {"full", "partial", "query"}},
                  {"selector", Type::text, Place::option, "The element of `partial`, or where `query` searches."},
                  {"depth", Type::integer, Place::option, "For `full`: how many levels below the root.", {}, 1},
                  {"alone", Type::flag, Place::option, "For `partial`: without ancestors, siblings and children."},
                  {"name", Type::text, Place::option, "For `query`: the whole name, with its case."},
                  {"role", Type::text, Place::option, "For `query`: the role."}},
       .example = "axnodes query --role button",
       .effect = Effect::reads,
       .run = axnodes},
      {.name = "console",
       .area = area,
       .summary = "Print what the page has logged since the last time.",
       .example = "console",
       .effect = Effect::reads,
       .run = console},
      {.name = "pdf",
       .area = area,
       .summary = "Print the page to a PDF file.",
       .params = {{"path",
                   Type::path,
                   Place::optional,
                   "Where to save it; under HANDRAIL_HOME by default.",
                   {},
                   0,
                   "--output"},
                  {"paper", Type::text, Place::option, "a4 by default.", {"a4", "letter", "legal"}},
                  {"landscape", Type::flag, Place::option, "With the paper turned."},
                  {"background", Type::flag, Place::option, "With background colours and images."},
                  {"scale", Type::integer, Place::option, "In per cent.", {}, 10},
                  {"pages", Type::text, Place::option, "Only these, such as 1-3,5."}},
       .example = "pdf page.pdf",
       .effect = Effect::reads,
       .timeout = Millis(30'000),
       .run = pdf},
      {.name = "pointer",
       .area = area,
       .summary = "Move the pointer to a place in the viewport. `hover` takes an element.",
       .params = {{"x", Type::integer, Place::required, "From the left."},
                  {"y", Type::integer, Place::required, "From the top."}},
       .example = "pointer 200 80",
       .run = pointer},
  };
}

}  // namespace handrail
