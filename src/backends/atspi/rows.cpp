#include "backends/atspi/rows.hpp"

#include <algorithm>

namespace handrail::atspi {
namespace {

constexpr int least_indent = 4;

bool is_expandable(const Accessible& node) { return node.has(State::expandable); }

const Accessible* indented_part(const Row& row) {
  const Accessible& first = *row.cells.front();
  return first.native == Native::table_cell
             ? &first
             : first_in(first, [](const Accessible& node) { return node.role() == Role::text; });
}

// GTK 3 reports a row's parent. In other toolkits, a child is indented further than an open row above it.
bool is_child_of(const Row& row, const Row& outer) {
  if (outer.opener == nullptr || !outer.opener->has(State::expanded)) return false;
  for (const Accessible* cell : row.cells) {
    if (!cell->related.path.empty()) return std::ranges::count(outer.cells, cell->related, &Accessible::object) != 0;
  }
  const Accessible* const own = indented_part(row);
  const Accessible* const other = indented_part(outer);
  return own != nullptr && other != nullptr && own->box && other->box && own->box->x > other->box->x + least_indent;
}

void nest(std::vector<Row>& rows) {
  std::vector<const Row*> open;
  for (Row& row : rows) {
    for (const Accessible* cell : row.cells) {
      if (row.opener == nullptr) row.opener = first_in(*cell, is_expandable);
    }
    while (!open.empty() && !is_child_of(row, *open.back())) open.pop_back();
    row.depth = static_cast<int>(open.size());
    open.push_back(&row);
  }
}

}  // namespace

std::vector<Row> rows_of_table(const Accessible& table) {
  std::vector<Row> rows;
  int cells_in_row = 0;
  for (const Accessible* child : table.children) {
    const Role role = plain_role(child->native);
    if (role == Role::row || role == Role::treeitem || table.columns <= 0) return {};
    if (!is(role, table_cell)) continue;
    const bool is_header = role == Role::columnheader;
    const bool is_full = !is_header && (role == Role::rowheader || cells_in_row == table.columns);
    if (rows.empty() || rows.back().is_header() != is_header || is_full) {
      rows.emplace_back();
      cells_in_row = 0;
    }
    rows.back().cells.push_back(child);
    cells_in_row += role == Role::cell ? 1 : 0;
  }
  if (table.role() == Role::tree) nest(rows);
  return rows;
}

std::vector<Row> rows_of_list(const Accessible& list) {
  std::vector<Row> rows;
  for (const Accessible* child : list.children) {
    if (child->native == Native::list_item && child->shows()) rows.push_back({{child}});
  }
  const auto is_tree_expander = [](const Accessible& node) {
    return is_expandable(node) && node.role() == Role::generic;
  };
  if (std::ranges::none_of(rows,
                           [&](const Row& row) { return first_in(*row.cells.front(), is_tree_expander) != nullptr; }))
    return {};
  nest(rows);
  return rows;
}

}  // namespace handrail::atspi
