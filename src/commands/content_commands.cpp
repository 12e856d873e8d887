// Commands that give a form, a table or a region in a shape of its own.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/output_file.hpp"
#include "engine/content.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

Reply saved(const Context& context, Reply reply, FileKind kind, std::string_view what, std::string_view prefix = "") {
  const std::string path = context.args.text("path");
  if (path.empty()) return reply;
  save_output(context, path, kind, fmt::format("{}{}\n", prefix, reply.text));
  reply.text = fmt::format("saved {} to {}", what, printable(path));
  reply.data.as_object()["path"] = path;
  return reply;
}

Reply form(Context& context) {
  bind_file(context);
  return content::form(context.session, context.args.text("ref"), context.deadline);
}

Reply table(Context& context) {
  const Args& args = context.args;
  bind_file(context);
  Reply reply = content::table(context.session, args.text("ref"), context.deadline);
  const bool is_json =
      args.has("format") ? args.text("format") == "json" : ascii_lower(args.text("path")).ends_with(".json");
  if (is_json)
    reply.text =
        to_json_text(JsonObject{{"headers", member(reply.data, "headers")}, {"rows", member(reply.data, "rows")}});
  // Without the mark, Excel reads the file in the system's old code page.
  const bool needs_mark = !is_json && std::ranges::any_of(reply.text, [](unsigned char c) { return c >= 0x80; });
  const std::string rows = count_of(array_at(reply.data, "rows").size(), "row");
  return saved(context, std::move(reply), FileKind::table, rows, needs_mark ? "\xEF\xBB\xBF" : "");
}

Reply markdown(Context& context) {
  bind_file(context);
  return saved(context, content::markdown(context.session, context.args.text("ref"), context.deadline),
               FileKind::markdown, "the text");
}

}  // namespace

std::vector<Command> content_commands() {
  constexpr std::string_view area = "Look";
  const Param output{"path", Type::path, Place::option, "Write it to this file.", {}, 0, "--output"};
  return {
      {.name = "form",
       .area = area,
       .summary = "List a form's fields, with label, value, and whether each is required or in error.",
       .params = {{"ref",
                   Type::target,
                   Place::optional,
                   "A form, or a field of it. By default, every field.",
                   {},
                   0,
                   "--root"},
                  file_param()},
       .example = "form e2",
       .effect = Effect::reads,
       .run = form},
      {.name = "table",
       .area = area,
       .summary = "Give a table or a list as JSON, or as CSV that is safe to open in a spreadsheet.",
       .params = {{"ref",
                   Type::target,
                   Place::optional,
                   "The table. It may be left out if there is only one.",
                   {},
                   0,
                   "--root"},
                  {"format", Type::text, Place::option, "CSV by default.", {"csv", "json"}},
                  output,
                  file_param()},
       .example = "table e7 --output orders.csv",
       .effect = Effect::reads,
       .run = table},
      {.name = "markdown",
       .area = area,
       .summary = "Give a region, a heading's section or the whole target as Markdown. Nothing is folded.",
       .params = {{"ref", Type::target, Place::optional, "The region or the heading.", {}, 0, "--root"},
                  output,
                  file_param()},
       .example = "markdown main",
       .effect = Effect::reads,
       .run = markdown},
  };
}

}  // namespace handrail
