// Each line's priority when an outline is fitted to a budget.
#pragma once

#include "model/outline.hpp"

namespace handrail {

// Highest first.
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
  run,        // Far into a long run of similar siblings.
  catalogue,  // A very long run of links in a navigation, or of options in a closed list: folded whatever the budget.
};

std::vector<Rank> rank_lines(const Outline& outline);

}  // namespace handrail
