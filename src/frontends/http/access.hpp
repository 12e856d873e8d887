// Who may talk to the server. docs/security.md has the reasons.
#pragma once

#include "api/command.hpp"
#include "frontends/http/exchange.hpp"

namespace handrail::http {

// From --token-file or HANDRAIL_TOKEN; empty if there is none. Fails with Code::invalid_args or Code::file_error.
std::string token_of(const std::string& file);

struct Access {
  std::string token;
  bool is_loopback_only = true;

  // Throws Rejection. A token stands in for being the same user.
  void admit(Exchange& exchange, bool is_own_user) const;
};

}  // namespace handrail::http
