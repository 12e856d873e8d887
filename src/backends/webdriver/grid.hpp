// Asking a server for its status, and for a session.
#pragma once

#include "backends/webdriver/endpoint.hpp"

namespace handrail::webdriver {

GridStatus status_of(Endpoint& endpoint, bool counts_queue, Deadline deadline);

// The reply to New Session. A Grid's queue cannot be left, so a session that comes after the deadline is given back.
// Fails with Code::timeout, Code::browser_not_found or Code::browser_failed, saying what the server has.
Json request_session(const std::shared_ptr<Endpoint>& endpoint, const Json& capabilities, Deadline deadline);

// Waits a little for those that are still to be given back.
void await_abandoned(Deadline deadline);

}  // namespace handrail::webdriver
