// Reads a table or a list that draws only some of its rows, by scrolling through it.
#pragma once

#include "engine/session.hpp"
#include "model/content/table.hpp"

namespace handrail::content {

struct WholeTable {
  std::vector<TableRow> rows{};
  std::string shortfall{};  // Why they may not be all, or nothing.
};

// Where the platform tells how far it has scrolled, it scrolls back.
WholeTable read_whole(Session& session, const Element& table, Deadline deadline);

}  // namespace handrail::content
