// Performs one primitive on the web: aims in the page, sends real input, and asks the guard whether it landed.
#pragma once

#include "backends/web/documents.hpp"

namespace handrail::web {

// A target as page/walker.ts takes it.
JsonObject target_json(const Documents& documents, const ActionTarget& target);

Outcome perform(Driver& driver, const Documents& documents, const ActionTarget& target, const Primitive& primitive,
                Deadline deadline);

}  // namespace handrail::web
