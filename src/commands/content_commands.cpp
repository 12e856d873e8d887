// Commands that give a form, a table or a region in a shape of its own.
#include <algorithm>

#include "api/output_file.hpp"
#include "engine/content.hpp"

namespace handrail {
namespace {

struct ReadForm : Args {
  static constexpr Traits traits{
      "form",     "List a form's fields, with label, value, and whether each is required or in error.",
      "form e2",  Effect::reads,
      any_target, Offered::for_testing};
  Target ref = positional("ref", "A form, or a field of it. By default, every field.").alias("--root");

  Reply<content::Form> run(Context& context) const { return content::form(context.session, ref, context.deadline); }
};

struct ReadTable : Args {
  static constexpr Traits traits{"table",
                                 "Give a table or a list as JSON, or as CSV that is safe to open in a spreadsheet.",
                                 "table e7 --output orders.csv",
                                 Effect::reads,
                                 any_target,
                                 Offered::for_testing};
  Target ref = positional("ref", "The table. It may be left out if there is only one.").alias("--root");
  bool all = option("all", "Scroll a table or a list that draws only some rows, and read every one.");
  std::string range = option("range", "Of a spreadsheet, these cells, in view or not, as in A1:E201.");
  std::string format = option("format", "CSV by default.").choices({"csv", "json"});
  Path path = option("path", "Write it to this file.").alias("--output").needs(write_files);

  void adjust(Traits& call) const { call.timeout = all || !range.empty() ? Millis(50'000) : call.timeout; }
  Reply<content::TableData> run(Context& context) const {
    if (all && !range.empty()) context.reject("Pass --all or --range, not both");
    const auto cells = range.empty() ? std::nullopt : std::optional(parse_cell_range(range));
    Reply<content::TableData> reply = content::table(context.session, ref, all, cells, context.deadline);
    const bool is_json = format.empty() ? ascii_lower(path).ends_with(".json") : format == "json";
    if (is_json) reply.text = json_text<content::TableCells>(reply.data).text;
    if (path.empty()) return reply;
    // Without a byte-order mark, Excel reads the file in the system's legacy code page.
    const bool needs_mark = !is_json && std::ranges::any_of(reply.text, [](unsigned char c) { return c >= 0x80; });
    save_output(context, path, FileKind::table, (needs_mark ? "\xEF\xBB\xBF" : "") + reply.text + "\n");
    reply.text = fmt::format("saved {} to {}", count_of(reply.data.rows.size(), "row"), printable(path));
    reply.data.path = std::string(path);
    return reply;
  }
};

struct MarkdownText {
  std::string markdown{};
  SparseText path{};
};
HANDRAIL_DATA(MarkdownText, (), markdown, path)

struct ReadMarkdown : Args {
  static constexpr Traits traits{
      "markdown",      "Give a region, a heading's section or the whole target as Markdown. Nothing is folded.",
      "markdown main", Effect::reads,
      any_target,      Offered::for_testing};
  Target ref = positional("ref", "The region or the heading.").alias("--root");
  Path path = option("path", "Write it to this file.").alias("--output").needs(write_files);

  Reply<MarkdownText> run(Context& context) const {
    auto [text, notes] = content::markdown(context.session, ref, context.deadline);
    if (!path.empty()) save_output(context, path, FileKind::markdown, text + "\n");
    return {path.empty() ? text : "saved the text to " + printable(path), {text, std::string(path)}, std::move(notes)};
  }
};

}  // namespace

void content_commands(Table& table) { table.add<ReadForm, ReadTable, ReadMarkdown>(); }

}  // namespace handrail
