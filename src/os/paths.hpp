// The text of paths. All that this layer returns is UTF-8 with forward slashes, on Windows too: C:/Users/ada.
#pragma once

#include <string>
#include <string_view>

#include "os/process.hpp"

namespace handrail::os {

// Turns the system's own separators into slashes.
std::string with_slashes(std::string_view path);
// The reverse, for browsers, which on Windows refuse some paths with slashes.
std::string with_own_separators(std::string_view path);
bool is_absolute(std::string_view path);
// Whether it has a folder, rather than being only a name.
bool has_folder(std::string_view path);
// Whether merely looking at it would contact the machine that it names, as with //host/share on Windows.
bool names_machine(std::string_view path);
// The last part of a program's path, without the ending that the system gives to programs.
std::string program_name(std::string_view path);

// An absolute path as it follows "file://", not yet escaped.
std::string path_to_url(const std::string& path);
// The reverse. Empty if it is no path on this machine.
std::string path_from_url(std::string_view path);

// The user's own folder, which holds all their files.
std::string user_folder(const Environment& environment);

}  // namespace handrail::os
