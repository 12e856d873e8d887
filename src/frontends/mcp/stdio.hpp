// MCP on standard input and output: one message a line.
#pragma once

#include "frontends/gateway.hpp"

namespace handrail::mcp {

// Ends the process, and the gateway's session, when the input ends or the system asks.
[[noreturn]] void serve_stdio(Gateway& gateway);

}  // namespace handrail::mcp
