// Sends a request to the daemon.
#pragma once

#include "commands/command.hpp"
#include "commands/response.hpp"

namespace handrail::daemon {

// Empty if no daemon is running and `starts_daemon` is false. A request is never sent twice to a daemon that may
// have run it. Fails with Code::daemon_error or Code::timeout.
std::optional<Printout> ask(const Request& request, Millis time_allowed, bool starts_daemon);

}  // namespace handrail::daemon
