// The keyboard's order, found by pressing Tab.
#pragma once

#include "engine/session.hpp"

namespace handrail::reader {

// `limit` is the most stops to visit.
Reply tab_order(Session& session, std::optional<int> limit, Deadline deadline);

}  // namespace handrail::reader
