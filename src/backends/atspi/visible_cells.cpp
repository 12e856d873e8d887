// The part of a huge table that is in view.
#include <fmt/core.h>

#include <algorithm>

#include "backends/atspi/reader.hpp"

namespace handrail::atspi {
namespace {

constexpr int max_rows = 120;
constexpr int max_columns = 40;
constexpr int probe_step = 12;
constexpr int probes_per_corner = 8;

struct Place {
  int row = -1;
  int column = -1;
};

// Corners hold headers and scroll bars, so each is probed along its diagonal.
std::vector<Point> probes_in(Rect view) {
  std::vector<Point> points;
  for (int step = 0; step < probes_per_corner; ++step) {
    const int dx = std::min(3 + step * probe_step, view.width / 2);
    const int dy = std::min(3 + step * probe_step, view.height / 2);
    const int right = view.x + view.width;
    points.insert(points.end(), {{view.x + 3, view.y + dy},
                                 {view.x + dx, view.y + dy},
                                 {view.centre().x, view.y + dy},
                                 {right - dx, view.y + view.height - dy},
                                 {view.x + dx, view.y + view.height - dy},
                                 {right - dx, view.y + dy}});
  }
  return points;
}

class CellFinder {
 public:
  CellFinder(Application& application, const Accessible& table, Deadline deadline)
      : table_(table), batch_(application, deadline) {}

  std::vector<Place> places_in(Rect view) {
    for (const Point point : probes_in(view)) {
      batch_.ask(table_.object, {interfaces::component, "GetAccessibleAtPoint", {point.x, point.y, 0U}},
                 [&](Message& reply) {
                   const Object cell = reply.object();
                   if (cell.is_null() || cell == table_.object || std::ranges::count(cells_, cell) != 0) return;
                   cells_.push_back(cell);
                   batch_.ask(cell, {interfaces::accessible, "GetIndexInParent"},
                              [&](Message& index) { locate(index.integer()); });
                 });
    }
    batch_.await();
    std::erase_if(places_, [](Place place) { return place.row < 0 || place.column < 0; });
    return {places_.begin(), places_.end()};
  }

 private:
  void locate(int index) {
    if (index < 0) return;
    Place& place = places_.emplace_back();
    batch_.ask(table_.object, {interfaces::table, "GetRowAtIndex", {index}},
               [&place](Message& reply) { place.row = reply.integer(); });
    batch_.ask(table_.object, {interfaces::table, "GetColumnAtIndex", {index}},
               [&place](Message& reply) { place.column = reply.integer(); });
  }

  const Accessible& table_;
  std::vector<Object> cells_;
  std::deque<Place> places_;
  Application::Batch batch_;
};

}  // namespace

void read_visible_cells(Application& application, AccessibleTree& tree, Accessible& table, bool viewport_only,
                        Deadline deadline) {
  table.omitted = "its content is too large to read";
  if (!table.offers_any(has_table)) return;
  const int rows = application.ask(table.object, property(interfaces::table, "NRows"), deadline).integer();
  const auto box_of = [&](const Accessible& node) {
    Message reply = application.ask(node.object, extents_in(application.toolkit()), deadline);
    return read_box(reply).value_or(Rect());
  };
  Rect view = box_of(table);
  if (table.scroller != nullptr) view = view.clipped_to(box_of(*table.scroller));
  std::vector<Place> places =
      view.empty() ? std::vector<Place>() : CellFinder(application, table, deadline).places_in(view);
  if (places.empty()) places = {{0, 0}, {max_rows / 4, max_columns}};
  const auto [top, bottom] = std::ranges::minmax(places, {}, &Place::row);
  const auto [left, right] = std::ranges::minmax(places, {}, &Place::column);
  // Rows that end above the bottom edge are not met by a probe there.
  const int last_row = std::min({rows - 1, top.row + max_rows, rows - top.row <= max_rows / 2 ? rows : bottom.row});
  const bool is_narrow = table.columns <= max_columns;
  const int first_column = is_narrow ? 0 : left.column;
  const int last_column =
      std::min({table.columns - 1, first_column + max_columns, is_narrow ? max_columns : right.column});

  std::deque<Object> cells;
  Application::Batch batch(application, deadline);
  const auto ask = [&](const Method& method) {
    batch.ask(table.object, method, [&cell = cells.emplace_back()](Message& reply) { cell = reply.object(); });
  };
  for (int column = first_column; column <= last_column; ++column)
    ask({interfaces::table, "GetColumnHeader", {column}});
  for (int row = top.row; row <= last_row; ++row) {
    for (int column = first_column; column <= last_column; ++column)
      ask({interfaces::table, "GetAccessibleAt", {row, column}});
  }
  batch.await();
  for (Object& cell : cells) {
    if (!cell.is_null()) tree.add(std::move(cell), table);
  }
  const std::string across =
      is_narrow ? "" : fmt::format(", columns {}-{} of {}", first_column + 1, last_column + 1, table.columns);
  table.omitted =
      fmt::format("only what is in view is {}: rows {}-{} of {}{}; {} for the rest", viewport_only ? "shown" : "read",
                  top.row + 1, last_row + 1, rows, across, viewport_only ? "find, --root or scroll" : "scroll");
  table.columns = last_column + 1 - first_column;
}

}  // namespace handrail::atspi
