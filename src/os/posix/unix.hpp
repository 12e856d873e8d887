// What Linux and macOS each supply to the code in this folder.
#pragma once

#include <spawn.h>

#include <array>
#include <string>

#include "os/stream.hpp"

namespace handrail::os {

char** environment_entries();
// Keeps from a child all descriptors but the first `kept`. Returns the flags that the spawn needs for it.
short close_others(posix_spawn_file_actions_t& files, int kept);

// Both block, and neither passes to a child. False if there are none to be had.
bool open_socket_pair(std::array<int, 2>& ends);
// A short path that leads to `folder` for as long as `holder` stays open.
std::string shortcut_to(const std::string& folder, Stream& holder);

// `package` is what Library was given.
std::string library_advice(const std::string& package);

}  // namespace handrail::os
