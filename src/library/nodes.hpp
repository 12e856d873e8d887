// The common tree in an AccessibilityTree's terms.
#pragma once

#include "engine/refs.hpp"
#include "handrail/accessibility_tree.hpp"

namespace handrail::library {

// What a snapshot has, in document order. Empty wrappers are left out, but never the root.
std::vector<NodeIndex> outline_of(const Tree& tree, bool visible_only);
std::vector<NodeIndex> search(const Tree& tree, TraversalOrder order, const AccessibilityTree::Filter& filter);
std::vector<NodeIndex> described_as(View& view, std::string_view description);

// Without children or a ref.
AccessibilityNode node_of(View& view, NodeIndex at, bool is_on_desktop);
// Puts each of `nodes` into the nearest one before it that encloses it.
AccessibilityNode nest(const Tree& tree, const std::vector<NodeIndex>& places, std::vector<AccessibilityNode> nodes);

}  // namespace handrail::library
