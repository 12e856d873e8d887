// `handrail serve`.
#pragma once

#include "frontends/gateway.hpp"

namespace handrail::http {

// Prints its address in `format`, and ends the process when the system asks. Sessions stay, in the daemon.
[[noreturn]] void serve(Gateway& gateway, Format format);

}  // namespace handrail::http
