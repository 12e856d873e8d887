// Where this system keeps the other software that handrail uses, and how it is installed.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "os/process.hpp"

namespace handrail::os {

enum class Program : std::uint8_t { chromium, chrome, edge, firefox, adb };

// Names to seek on PATH, and paths, best first. Each is for find_program().
std::vector<std::string> usual_places(Program program, const Environment& environment);
// To stand in brackets after "Install it".
std::string how_to_install(Program program);

// What Chromium needs on this system alone to run unattended.
std::vector<std::string> unattended_browser_flags();
// Whether a program with this environment could open a window.
bool has_display(const Environment& environment);

struct LibraryName {
  const char* file;
  const char* package;
};
LibraryName curl_library();

}  // namespace handrail::os
