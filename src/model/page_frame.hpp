// The header, sidebars and footer that a page has in common with the one before it.
#pragma once

#include <functional>

#include "model/fold.hpp"

namespace handrail {

// The lines [first, end) of the new outline, which are those from `old_first` on in the old one.
struct Repeat {
  std::uint32_t first = 0;
  std::uint32_t end = 0;
  std::uint32_t old_first = 0;
  std::vector<std::uint32_t> changed{};  // Those in which a number or a state differs.
};

// `is_known` says whether the reader has been shown a line of the old outline.
std::vector<Repeat> find_page_frame(const Outline& before, const Outline& after,
                                    const std::function<bool(const Line&)>& is_known);

// Gives each repeat one entry, and one for each of its lines that has changed.
void shorten(Folding& folding, const Outline& outline, std::span<const Repeat> repeats);

}  // namespace handrail
