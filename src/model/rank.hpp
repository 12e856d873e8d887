// How much each line of an outline deserves a place in a budget.
#pragma once

#include "model/outline.hpp"

namespace handrail {

// Most deserving first.
enum class Rank : std::uint8_t {
  urgent,  // An open dialog, an alert, the focus.
  landmark,
  in_view,
  form,
  page_frame,  // What the banner and the footer hold.
  run_in_view,
  heading,
  subheading,
  below,
  above,
  run,        // Deep in a long run of like siblings.
  catalogue,  // A very long run of links in a navigation, or of options in a closed list: folded whatever the budget.
};

std::vector<Rank> rank_lines(const Outline& outline);

}  // namespace handrail
