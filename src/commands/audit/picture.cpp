#include "commands/audit/picture.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"

namespace handrail::audit {
namespace {

constexpr std::size_t max_marks = 2000;
constexpr NodeIndex max_drawn_nodes = 5000;

// An element with several findings gets one mark.
std::vector<Mark> marks_of(const Findings& findings) {
  std::vector<Mark> marks;
  int number = 0;
  for (const Group& group : groups_of(findings)) {
    for (const std::size_t at : group.findings) {
      ++number;
      const std::optional<Rect>& box = findings[at].bounds;
      if (!box || marks.size() == max_marks) continue;
      const auto same = std::ranges::find(marks, *box, &Mark::box);
      Mark& mark = same != marks.end() ? *same : marks.emplace_back(Mark{"", *box});
      mark.label += fmt::format("{}{}", mark.label.empty() ? "" : " ", number);
    }
  }
  return marks;
}

std::string drawing(const Tree& tree, const std::vector<Mark>& marks) {
  if (!tree[0].bounds) return "";
  Rect all = *tree[0].bounds;
  for (const Mark& mark : marks) all = all.joined_with(mark.box);
  const int type_size = std::max(12, all.width / 60);
  std::string svg;
  const auto draw = [&](const Rect& box, std::string_view words, std::string_view colour, int line) {
    svg += fmt::format(R"(<rect x="{}" y="{}" width="{}" height="{}" fill="none" stroke="{}" stroke-width="{}"/>)",
                       box.x, box.y, std::max(box.width, 1), std::max(box.height, 1), colour, line);
    svg += fmt::format(R"(<text x="{}" y="{}" fill="{}">{}</text>)", box.x + 2, box.y + (line > 1 ? -2 : type_size),
                       line > 1 ? colour : "#333",
                       as_markup(abbreviate(words, static_cast<std::size_t>(std::max(12, 2 * box.width / type_size)))));
  };
  for (NodeIndex at = 1; at < std::min(tree.size(), max_drawn_nodes); ++at) {
    const Node& node = tree[at];
    if (node.bounds && (node.end == at + 1 || is(node.role, control)))
      draw(*node.bounds, node.end == at + 1 ? node.name : "", "#bbb", 1);
  }
  for (const Mark& mark : marks) draw(mark.box, mark.label, "#c0006a", std::max(2, type_size / 6));
  return fmt::format(
      R"(<svg role="img" aria-label="A drawing of the saved boxes" viewBox="{} {} {} {}" font-size="{}">{}</svg>)",
      all.x, all.y, all.width, all.height, type_size, svg);
}

}  // namespace

std::string marked_picture(Backend& backend, const Tree& tree, const Findings& findings, Deadline deadline) {
  const std::vector<Mark> marks = marks_of(findings);
  if (backend.as<LiveBackend>() == nullptr) return drawing(tree, marks);
  try {
    const std::string png = backend.as<LiveBackend>()->screenshot(
        {.whole_page = backend.as<WebPage>() != nullptr, .marks = marks}, deadline);
    return fmt::format(R"(<img alt="A screenshot" src="data:image/png;base64,{}">)", encode_base64(png));
  } catch (const Error& error) {
    if (error.code == Code::timeout) throw;
    return drawing(tree, marks);
  }
}

}  // namespace handrail::audit
