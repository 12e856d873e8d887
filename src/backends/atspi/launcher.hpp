// What `launch` runs.
#pragma once

#include "engine/desktop.hpp"
#include "os/process.hpp"

namespace handrail::atspi {

// By a program's name or path, or by an application's name or id in the desktop's menu, with its accessibility on.
// Fails with Code::app_not_found or Code::policy_denied.
os::Launch launch_of(const Launching& launching);

// The program behind a name in the desktop's menu; empty if there is none.
std::string program_called(const std::string& name, const Environment& environment);

}  // namespace handrail::atspi
