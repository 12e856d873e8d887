// Reads the table that page/rows.ts writes.
#pragma once

#include <functional>

#include "model/tree.hpp"

namespace handrail::web {

struct RowHandlers {
  std::function<void(Node&)> complete;     // Called before a node is added. Its handle has no document yet.
  std::function<void(const Node&)> enter;  // Called while the node is open.
};

// Adds a document's rows to the builder. Those of a frame hang directly from the node that is open.
// Malformed fields read as empty: under some protocols a page can tamper with the walker.
void read_rows(std::string rows, TreeBuilder& builder, const RowHandlers& handlers);

}  // namespace handrail::web
