#include "os/paths.hpp"

#include "os/files.hpp"
#include "os/system.hpp"

namespace handrail::os {

std::filesystem::path to_native(std::string_view path) { return path; }
std::string from_native(const std::filesystem::path& path) { return path.string(); }

std::string with_slashes(std::string_view path) { return std::string(path); }
std::string with_own_separators(std::string_view path) { return std::string(path); }
bool is_absolute(std::string_view path) { return path.starts_with('/'); }
bool has_folder(std::string_view path) { return path.find('/') != std::string_view::npos; }
bool names_machine(std::string_view /*path*/) { return false; }
std::string program_name(std::string_view path) { return std::string(path.substr(path.rfind('/') + 1)); }

std::string path_to_url(const std::string& path) { return path; }
std::string path_from_url(std::string_view path) { return absolute_path(path, "/"); }

std::string user_folder(const Environment& environment) { return setting(environment, "HOME"); }

}  // namespace handrail::os
