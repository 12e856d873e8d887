// `handrail serve`, and the listening that it shares with `handrail inspect`.
#pragma once

#include "frontends/gateway.hpp"
#include "frontends/http/access.hpp"

namespace handrail::http {

// Throws Rejection.
using Handler = std::function<void(Exchange&)>;

// Prints its address, and ends the process when the system asks. `start` is the server's own command line.
[[noreturn]] void listen(const Request& start, const std::string& host, int port, const Access& access,
                         const Handler& answer);

// Sessions stay, in the daemon.
[[noreturn]] void serve(Gateway& gateway, const Request& start, const HttpServer& args);

}  // namespace handrail::http
