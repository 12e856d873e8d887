// MCP's Streamable HTTP transport.
#pragma once

#include <deque>

#include "frontends/http/exchange.hpp"
#include "frontends/mcp/server.hpp"

namespace handrail::http {

// Clients seldom end their sessions, so the least recently used is dropped for a new one.
constexpr std::size_t max_mcp_clients = 1024;

class McpEndpoint {
 public:
  explicit McpEndpoint(Gateway& gateway) : server_(gateway) {}

  void post(Exchange& exchange);
  void end_client(Exchange& exchange);

 private:
  std::string admit_client();
  // Throws Rejection for a client that is not known.
  void touch_client(const std::string& id);

  mcp::Server server_;
  std::mutex mutex_;
  std::deque<std::string> clients_;
};

}  // namespace handrail::http
