// Asks each document of a capture for the audit facts that only its DOM has.
#pragma once

#include "backends/web/documents.hpp"

namespace handrail::web {

std::vector<AuditFact> facts_of(Driver& driver, const Documents& documents, const Tree& tree, Deadline deadline);
std::vector<std::string> selectors_of(Driver& driver, const Documents& documents, std::span<const Handle> elements,
                                      Deadline deadline);

}  // namespace handrail::web
