// Where a screen reader stops, in which order, and what it says there.
#pragma once

#include "model/tree.hpp"

namespace handrail {

std::vector<NodeIndex> reading_order(const Tree& tree);

// Such as "Email, edit text, required".
std::string speech_of(const Tree& tree, NodeIndex node);

}  // namespace handrail
