// `handrail inspect`: a page, and the three commands that it reads. It can change nothing.
#pragma once

#include "frontends/daemon/client.hpp"

namespace handrail::http {

[[noreturn]] void serve_inspector(const Request& start, int port, const daemon::Client& client);

}  // namespace handrail::http
