// Runs a flow in a session.
#pragma once

#include "commands/command.hpp"

namespace handrail::flow {

Reply replay(Context& context);

}  // namespace handrail::flow
