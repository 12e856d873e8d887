#include "os/paths.hpp"

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

bool starts_at_drive(std::string_view path) {
  const auto drive = static_cast<unsigned char>(path.empty() ? 0 : path.front());
  return drive < 0x80 && is_letter(drive) && path.substr(1).starts_with(":/");
}

}  // namespace

std::filesystem::path to_native(std::string_view path) { return widen(with_own_separators(path)); }
std::string from_native(const std::filesystem::path& path) { return with_slashes(narrow(path.native())); }

std::string with_slashes(std::string_view path) { return replaced(path, "\\", "/"); }
std::string with_own_separators(std::string_view path) { return replaced(path, "/", "\\"); }
bool is_absolute(std::string_view path) { return starts_at_drive(with_slashes(path)) || names_machine(path); }
bool has_folder(std::string_view path) { return path.find_first_of("/\\") != std::string_view::npos; }

bool names_machine(std::string_view path) {
  const std::string start = with_slashes(path.substr(0, 4));
  // The second is the kernel's own root, from which the network can be reached too.
  return start.starts_with("//") || start == "/?\?/";
}

std::string program_name(std::string_view path) {
  std::string_view name = path.substr(path.find_last_of("/\\") + 1);
  if (ascii_lower(name).ends_with(".exe")) name.remove_suffix(4);
  return std::string(name);
}

std::string path_to_url(const std::string& path) { return path.starts_with("//") ? path.substr(2) : "/" + path; }

std::string path_from_url(std::string_view path) {
  const std::string rest = with_slashes(path.substr(std::min(path.find_first_not_of('/'), path.size())));
  return starts_at_drive(rest) ? absolute_path(rest, "/") : "";
}

std::string user_folder(const Environment& environment) { return with_slashes(setting(environment, "USERPROFILE")); }

}  // namespace handrail::os
