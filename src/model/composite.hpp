// Composite widgets: one tab stop, with the arrow keys moving inside it.
#pragma once

#include "model/tree.hpp"

namespace handrail {

// The outermost such widget around a node, or 0. For a radio button outside any group, what holds it and the next.
NodeIndex composite_around(const Tree& tree, NodeIndex node);

}  // namespace handrail
