// The command-line program.
#pragma once

#include "engine/browsing.hpp"

namespace handrail::cli {

// `program` is the name by which it was called. Returns the exit status.
int run(std::string_view program, const std::vector<std::string>& words, Backends& backends);

}  // namespace handrail::cli
