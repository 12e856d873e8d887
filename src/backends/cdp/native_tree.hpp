// Chrome's own accessibility tree, as the protocol's AXNodes.
#pragma once

#include "backends/cdp/worlds.hpp"

namespace handrail::cdp {

// The nodes are whole, but for passwords.
JsonArray native_nodes(Browser& browser, Worlds& worlds, const web::Selected& root, const NativeQuery& query,
                       Deadline deadline);

}  // namespace handrail::cdp
