// Fits an outline to a budget. Nothing is dropped: every line is shown, or lies in a fold that has a ref.
#pragma once

#include <functional>
#include <limits>

#include "model/outline.hpp"

namespace handrail {

struct LineCost {
  double tokens = 0;
  int refs = 0;
};

struct Budget {
  static constexpr int unlimited = std::numeric_limits<int>::max();

  int tokens = 4000;
  int refs = 200;
  int depth = unlimited;
  // Spend it from the top, as a reader would, instead of by importance.
  bool in_reading_order = false;

  bool is_limited() const { return tokens != unlimited || refs != unlimited; }
};

// A line that is shown, or a fold of the sibling lines [line, folded_end) with all that is nested in them.
struct Entry {
  std::uint32_t line = 0;
  std::uint32_t folded_end = 0;
  bool is_whole_content = false;    // The fold is all of its parent's content, and is noted on the parent's line.
  std::uint32_t repeated = 0;       // It stands for this many lines that the last page had too.
  std::uint32_t last_repeated = 0;  // The last of those, if they are not all nested in it.

  bool is_fold() const { return folded_end != 0; }
};

using Folding = std::vector<Entry>;

Folding fold(const Outline& outline, const Budget& budget, const std::function<LineCost(const Line&)>& cost_of);

// What a fold holds, such as "84 links".
std::string summarize(const Outline& outline, const Entry& entry);

}  // namespace handrail
