// The world behind each system's own interface.
#pragma once

#include "os/ax.hpp"
#include "os/uia.hpp"
#include "os/win32.hpp"

namespace handrail::simulated {

std::shared_ptr<os::win32::System> win32_system();
os::uia::Status connect_uia(std::shared_ptr<os::uia::Client>& client);
const os::ax::System& mac_system();

// Which of them the program's desktop is: "windows" or "macos". It starts as SIMULATED_SYSTEM.
std::string& system_in_use();

}  // namespace handrail::simulated
