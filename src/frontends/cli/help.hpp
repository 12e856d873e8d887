// Help and the command reference, from the command table.
#pragma once

#include <string>

namespace handrail::cli {

// `topic` is empty for the overview, a command's name, or "markdown" for docs/commands.md.
std::string help_text(const std::string& topic);

}  // namespace handrail::cli
