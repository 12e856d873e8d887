// The command line and the standard streams, as UTF-8 whose line ends nothing changes.
#pragma once

#include <cstdio>
#include <string>
#include <string_view>
#include <vector>

namespace handrail::os {

// Call it first in main(). Returns the words of the command line, of which the first is the program.
std::vector<std::string> start_program(int count, char** words);

// To stdout or stderr. A reader that has seen enough, such as `head`, is no failure. A full disk is.
bool print(std::string_view text, std::FILE* stream);

}  // namespace handrail::os
