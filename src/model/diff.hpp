// The difference between two outlines, line by line.
#pragma once

#include "model/outline.hpp"
#include "model/rows.hpp"

namespace handrail {

struct Change {
  enum class Kind : std::uint8_t { added, removed, changed, same };

  Kind kind;
  std::uint32_t line;          // In the old outline for a removal, else in the new one.
  std::uint32_t old_line = 0;  // For a line that has changed or is the same.
};

struct DiffSide {
  const Outline& outline;
  const Rows& rows;
};

// Every line of the new outline in its order, with removals where they used to be. A line that moved is removed and
// added. The focus is no change.
std::vector<Change> diff(DiffSide before, DiffSide after);

}  // namespace handrail
