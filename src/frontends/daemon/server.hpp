// The per-user daemon.
#pragma once

#include "engine/browsing.hpp"

namespace handrail::daemon {

// The argument with which a client starts it.
constexpr std::string_view serve_argument = "--run-daemon";

// Returns only if another daemon already serves this home. Otherwise it ends the process when it is stopped, when it
// has long had no session, or when its folder is deleted.
void serve(Backends& backends);

}  // namespace handrail::daemon
