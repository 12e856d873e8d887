// What each system supplies to the code in this folder that they share. It is not for use outside src/os.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include "os/process.hpp"

namespace handrail::os {

constexpr auto own_home_advice = "Set HANDRAIL_HOME to a folder of your own.";

[[noreturn]] void fail_to(std::string_view verb, const std::string& path, const std::string& cause,
                          std::string suggestion = "Check the path and its permissions.");
[[noreturn]] void fail_to_run(const std::string& program, const std::string& cause);

std::filesystem::path to_native(std::string_view path);
std::string from_native(const std::filesystem::path& path);

// Where handrail's files go without HANDRAIL_HOME.
std::string usual_home(const Environment& environment);
// In a parent that exists. True also if something of that name is there already.
bool create_private_folder(const std::string& path);
// Shuts others out of a folder. False if it belongs to another user.
bool keep_private(const std::string& folder);
Stream open_regular(const std::string& path, std::size_t& size);

Environment real_environment();
// The spelling under which environment() holds a variable.
std::string variable_name(std::string_view name);
bool has_ended(int process);

}  // namespace handrail::os
