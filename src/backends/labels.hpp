// Places the labels of a screenshot's marks, so that none covers another.
#pragma once

#include <array>

#include "engine/backend.hpp"

namespace handrail {

struct Label {
  Rect box;
  std::array<std::uint8_t, 3> colour{};  // Its mark has the same, since the label may have had to move away.
};

// `glyph` is the size of one character. Labels stay inside `area` where they can.
std::vector<Label> place_labels(const std::vector<Mark>& marks, Point glyph, Rect area);

}  // namespace handrail
