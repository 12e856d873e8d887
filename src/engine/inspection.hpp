// All that the inspector shows of a target, in one look.
#pragma once

#include "engine/session.hpp"

namespace handrail {

// As docs/inspector.md describes it. It gives no refs and renews none, and the session's next diff is as without it.
JsonObject inspection(Session& session, Deadline deadline);

}  // namespace handrail
