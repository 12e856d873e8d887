// Windows gives a program one line, which the program splits.
#pragma once

#include <string>
#include <vector>

namespace handrail::os {

std::wstring command_line(std::vector<std::string> words);

}  // namespace handrail::os
