// Selectors, ids and points, resolved in a view.
#pragma once

#include "engine/view.hpp"

namespace handrail {

// `origin` is where a screenshot's top left corner is, among the tree's bounds. Not for the web, whose backend picks.
Matches pick_in(const Tree& tree, const Pick& pick, Point origin);

// What the backend has picked, as nodes of the view.
Matches matches_of(const View& view, const Picked& picked);

}  // namespace handrail
