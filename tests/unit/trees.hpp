// Trees for tests: written out by hand, or grown from a seed.
#pragma once

#include <random>

#include "engine/refs.hpp"

namespace handrail {

// One node per line, nested by two spaces: a role, then optionally a name after a space. `#7` before the role gives
// the node that handle.
Tree tree_of(std::string_view outline, std::uint32_t document = 1);

// Every name in it is a word of its own, "w" and a number.
Tree random_tree(std::uint32_t seed, std::size_t size);

std::string full_text(const Tree& tree);

}  // namespace handrail
