// A table as a rectangle of text.
#pragma once

#include "model/content/phrase.hpp"

namespace handrail::content {

constexpr std::size_t max_table_cells = 2'000'000;

using Cells = std::vector<std::string>;

// All rows are equally long. A cell that spans several places is in each.
struct Table {
  Cells headers;  // Empty if it has none. Several rows of them are joined.
  std::vector<Cells> rows;
};

struct Cell {
  std::string text;
  std::size_t rows = 1;
  std::size_t columns = 1;
  bool is_header = false;
  std::size_t column = 0;  // From 1, where the cell says so.
};

struct TableRow {
  std::vector<Cell> cells{};
  long long number = 0;  // From 1, where the row says so.
  Handle handle{};
  std::optional<Rect> box{};
  bool is_busy = false;
};

bool is_table(const Node& node);
// The two halves of table_of().
std::vector<TableRow> rows_in(const Tree& tree, NodeIndex root, PhraseStyle style);
Table table_from(const std::vector<TableRow>& rows, PhraseStyle style);
// Also takes a list or a tree, whose items are then the rows. Fails with Code::limit_exceeded.
Table table_of(const Tree& tree, NodeIndex root, PhraseStyle style);

// RFC 4180, but with plain line ends. No cell can be taken for a formula.
std::string to_csv(const Table& table);

}  // namespace handrail::content
