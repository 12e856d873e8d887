// The command-line program.
#pragma once

#include "engine/browsing.hpp"

namespace handrail::cli {

// Returns the exit status.
int run(const std::vector<std::string>& words, Backends& backends);

}  // namespace handrail::cli
