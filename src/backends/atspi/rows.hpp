// Finds the rows of a table, a tree or a list whose toolkit gives a flat run of cells or items.
#pragma once

#include "backends/atspi/accessible.hpp"

namespace handrail::atspi {

struct Row {
  std::vector<const Accessible*> cells;
  const Accessible* opener = nullptr;  // The cell, or the object in it, that expands the row.
  int depth = 0;

  bool is_header() const { return cells.front()->role() == Role::columnheader; }
};

// Empty if it has rows of its own, or is not a table.
std::vector<Row> rows_of_table(const Accessible& table);
// GTK 4 makes a tree of a list. Empty for a list that is just that.
std::vector<Row> rows_of_list(const Accessible& list);

}  // namespace handrail::atspi
