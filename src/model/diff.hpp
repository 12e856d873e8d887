// The difference between two outlines, line by line.
#pragma once

#include "model/identity.hpp"
#include "model/outline.hpp"

namespace handrail {

struct Change {
  enum class Kind : std::uint8_t { added, removed, changed };

  Kind kind;
  std::uint32_t line;  // In the old outline for a removal, else in the new one.
};

struct DiffSide {
  const Outline& outline;
  Identities& identities;
};

// In the order of the new outline, with removals where they used to be. A line that moved is removed and added.
// The focus is no change.
std::vector<Change> diff(DiffSide before, DiffSide after);

}  // namespace handrail
