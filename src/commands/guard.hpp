// Applies a policy to a request, by the command table.
#pragma once

#include "commands/command.hpp"

namespace handrail {

// Fails with Code::policy_denied. Addresses are checked where they are resolved, in url_for().
void enforce(const Policy& policy, const Command& command, const Args& args, const std::string& folder);

}  // namespace handrail
