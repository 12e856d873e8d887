// Commands that show a web page as the browser has it, outside handrail's own model.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/areas.hpp"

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
  };
}

}  // namespace handrail
