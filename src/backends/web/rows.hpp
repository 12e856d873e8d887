// Reads the table that page/rows.ts writes.
#pragma once

#include "model/tree.hpp"

namespace handrail::web {

struct Row {
  std::size_t size = 0;  // How many of the rows after it are inside it.
  Node node;
};

// Takes the first row off `table`, which the builder must already keep. The row's handle has no document yet.
// Malformed fields read as empty: under some protocols a page can tamper with the walker.
Row take_row(std::string_view& table, TreeBuilder& builder);

}  // namespace handrail::web
