// An audit of a back end's latest capture.
#pragma once

#include "engine/backend.hpp"
#include "model/render.hpp"

namespace handrail::audit {

// The findings under `root`, as docs/audit.md describes them. `tree` was captured with bounds. A finding's `ref` is
// null where `ref_of` gives 0.
JsonArray findings_in(Backend& backend, const Tree& tree, NodeIndex root, const std::function<Ref(NodeIndex)>& ref_of,
                      Deadline deadline);

}  // namespace handrail::audit
