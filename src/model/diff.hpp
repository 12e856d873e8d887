// The difference between two outlines, line by line.
#pragma once

#include "model/outline.hpp"
#include "model/rows.hpp"

namespace handrail {

struct Change {
  // A line that is `kept` is the same too, but so much has changed around it that it needs saying.
  enum class Kind : std::uint8_t { added, removed, changed, moved, kept, same };

  Kind kind;
  std::uint32_t line;          // In the old outline for a removal, else in the new one.
  std::uint32_t old_line = 0;  // For a line that is in both.
};

struct DiffSide {
  DiffSide(const Outline& its_outline, const Rows& its_rows);

  const Outline& outline;
  const Rows& rows;
  // For each line, the first words of the record that it is in, which say which record that is. Empty outside any.
  std::vector<std::string_view> labels;
};

// Every line of the new outline in its order, with removals where they used to be. The focus is no change.
std::vector<Change> diff(const DiffSide& before, const DiffSide& after);

}  // namespace handrail
