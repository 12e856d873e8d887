// Turns models' tool arguments into requests. Models fill in every field, or use a similar tool's name for one.
#pragma once

#include "api/command.hpp"

namespace handrail::mcp {

// Leaves out what is blank.
Request request_for(std::string_view name, const JsonObject& arguments);

// `{action, …}`, or `{steps: [{action, …}]}` as a batch. Fails with Code::invalid_args.
Request action_request(const JsonObject& arguments);

// The commands that `act` offers.
std::vector<std::string_view> action_names(bool read_only);

}  // namespace handrail::mcp
