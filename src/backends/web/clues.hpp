// Asks each document of a capture for what only its markup can tell.
#pragma once

#include "backends/web/documents.hpp"

namespace handrail::web {

std::vector<Clue> clues_of(Driver& driver, const Documents& documents, const Tree& tree, Deadline deadline);
std::vector<std::string> selectors_of(Driver& driver, const Documents& documents, std::span<const Handle> elements,
                                      Deadline deadline);

}  // namespace handrail::web
