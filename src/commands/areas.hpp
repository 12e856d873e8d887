// The parts of the command table, and what they share.
#pragma once

#include "commands/command.hpp"

namespace handrail {

std::vector<Command> target_commands();
std::vector<Command> look_commands();
std::vector<Command> act_commands();
std::vector<Command> run_commands();

// The parameters that shape a snapshot, and their reading.
std::vector<Param> with_snapshot_params(std::vector<Param> params);
SnapshotOptions snapshot_options(const Context& context);

Operation start_operation(const Context& context);

}  // namespace handrail
