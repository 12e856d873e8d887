// A diff as it is told: what went or moved together is one line.
#pragma once

#include <functional>

#include "model/diff.hpp"

namespace handrail {

struct Summary : Change {
  std::uint32_t count = 1;  // Of the lines that it stands for.
  std::string text{};       // Without its mark. Empty for a line that is printed as it is.
};

// Leaves out the lines that are the same. `is_known` says whether the reader has been shown a line of the new outline.
std::vector<Summary> summarize_changes(const DiffSide& before, const DiffSide& after, std::span<const Change> changes,
                                       const std::function<bool(const Line&)>& is_known);

}  // namespace handrail
