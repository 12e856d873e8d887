// agent-desktop's command line, translated to commands. docs/agent-desktop.md says what is the same and what differs.
#pragma once

#include "frontends/output.hpp"

namespace handrail::agent_desktop {

// The name under which the program behaves this way.
constexpr std::string_view program_name = "agent-desktop";

// Never throws.
CliOutput run(const std::vector<std::string>& words, const Dispatch& dispatch);

}  // namespace handrail::agent_desktop
