#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "backends/labels.hpp"
#include "engine/target.hpp"
#include "model/content/row_collector.hpp"

namespace handrail {
namespace {

RC_GTEST_PROP(Targets, TakeAnOffsetAfterAnyKind, ()) {
  const Point offset{*rc::gen::inRange(-500, 500), *rc::gen::inRange(-500, 500)};
  const std::string element =
      *rc::gen::element<std::string>("e5", "@e5", "css:a[href='x@1,2']", "id:save", R"(link "a@b")");
  const Target plain(element);
  const Target placed(element + "@" + point_text(offset));
  RC_ASSERT(!plain.offset());
  RC_ASSERT(point_text(placed.offset().value_or(Point{999, 999})) == point_text(offset));
  RC_ASSERT((placed.ref() == nullptr) == (plain.ref() == nullptr));
  if (plain.pick() != nullptr) RC_ASSERT(placed.pick()->text == plain.pick()->text);
}

RC_GTEST_PROP(Labels, NeverCoverEachOther, ()) {
  std::vector<Mark> marks(*rc::gen::inRange<std::size_t>(1, 60));
  for (Mark& mark : marks) mark = {"e123", {*rc::gen::inRange(0, 200), *rc::gen::inRange(0, 100), 16, 16}};
  const std::vector<Label> labels = place_labels(marks, {7, 12}, {0, 0, 800, 600});
  RC_ASSERT(labels.size() == marks.size());
  for (const Label& one : labels) {
    for (const Label& other : labels) {
      const auto& [a, b] = std::tie(one.box, other.box);
      RC_ASSERT(&one == &other || a.x + a.width <= b.x || b.x + b.width <= a.x || a.y + a.height <= b.y ||
                b.y + b.height <= a.y);
    }
  }
}

// The list recycles its nodes, and many of its rows read alike.
RC_GTEST_PROP(ScrolledLists, GiveEachRowOnce, ()) {
  constexpr int row_height = 20;
  const auto texts =
      *rc::gen::nonEmpty(rc::gen::container<std::vector<std::string>>(rc::gen::element<std::string>("a", "b", "c")));
  const int total = static_cast<int>(texts.size());
  const int drawn = std::min(total, *rc::gen::inRange(4, 12));
  const bool is_numbered = *rc::gen::arbitrary<bool>();
  content::RowCollector collector;
  for (int first = 0, moved = -1;;) {
    std::vector<content::TableRow> view;
    for (int at = first; at < first + drawn; ++at) {
      view.push_back({.cells = {{texts[static_cast<std::size_t>(at)]}},
                      .number = is_numbered ? at + 1 : 0,
                      .handle = {1, static_cast<std::uint32_t>(2 + at % drawn)},
                      .box = Rect{0, (at - first) * row_height, 100, row_height}});
    }
    collector.add(std::move(view), moved);
    if (first + drawn == total) break;
    const int step = std::min(*rc::gen::inRange(1, drawn - 1), total - drawn - first);
    first += step;
    moved = step * row_height;
  }
  std::vector<std::string> collected;
  for (const content::TableRow& row : collector.rows()) collected.push_back(row.cells.front().text);
  RC_ASSERT(collected == texts);
}

}  // namespace
}  // namespace handrail
