// The desktop's menu of installed applications, by the XDG specifications.
#pragma once

#include "engine/desktop.hpp"

namespace handrail::atspi {

inline std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

// By an application's name, its id or its program. Empty if there is none.
std::vector<std::string> command_in_menu(const std::string& name, const Environment& environment);

std::vector<InstalledApp> apps_in_menu(const Environment& environment);
// Fails with Code::app_not_found.
InstalledApp browser_in_menu(const Environment& environment);

}  // namespace handrail::atspi
