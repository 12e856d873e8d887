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

bool is_table(const Node& node);
// Also takes a list or a tree, whose items are then the rows. Fails with Code::limit_exceeded.
Table table_of(const Tree& tree, NodeIndex root, PhraseStyle style);

// RFC 4180, but with plain line ends. No cell can be taken for a formula.
std::string to_csv(const Table& table);

}  // namespace handrail::content
