// What each path does.
#pragma once

#include "frontends/http/mcp_endpoint.hpp"

namespace handrail::http {

class Routes {
 public:
  explicit Routes(Gateway& gateway) : gateway_(gateway), mcp_(gateway) {}

  // Throws Rejection.
  void answer(Exchange& exchange);

 private:
  CliOutput run(const Exchange& exchange, Request request);
  void answer_command(Exchange& exchange);
  void answer_cremote(Exchange& exchange);

  Gateway& gateway_;
  McpEndpoint mcp_;
};

// In the form that the path's clients expect.
void refuse(Exchange& exchange, const Rejection& rejection);

}  // namespace handrail::http
