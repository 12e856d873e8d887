// Asking a server for its status, and for a session.
#pragma once

#include "backends/webdriver/endpoint.hpp"

namespace handrail::webdriver {

GridStatus status_of(Endpoint& endpoint, bool counts_queue, Deadline deadline);

// The reply to New Session. A queued request cannot be withdrawn, so a session that arrives after the deadline is
// deleted. Fails with Code::timeout, Code::browser_not_found or Code::browser_failed, listing the server's browsers.
Json request_session(const std::shared_ptr<Endpoint>& endpoint, const Json& capabilities, Deadline deadline);

// Waits briefly for such late sessions to be deleted.
void await_abandoned(Deadline deadline);

}  // namespace handrail::webdriver
