#include "backends/atspi/launcher.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "os/files.hpp"

namespace handrail::atspi {
namespace {

std::string_view base_name(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::vector<std::string> menu_files(const Environment& environment) {
  const auto setting = [&](const char* name, const std::string& fallback) {
    return os::setting(environment, name).empty() ? fallback : os::setting(environment, name);
  };
  const std::string folders = setting("XDG_DATA_HOME", os::setting(environment, "HOME") + "/.local/share") + ":" +
                              setting("XDG_DATA_DIRS", "/usr/local/share:/usr/share");
  std::vector<std::string> files;
  for (const std::string_view folder : split(folders, ':')) {
    std::vector<std::string> found = os::files_in(std::string(folder) + "/applications");
    std::ranges::sort(found);
    std::ranges::copy_if(found, std::back_inserter(files),
                         [](const std::string& path) { return path.ends_with(".desktop"); });
  }
  return files;
}

// Without the placeholders for files, such as %U.
std::vector<std::string> words_of(std::string_view exec) {
  std::vector<std::string> words;
  const std::vector<std::string_view> parts = split(exec, '"');
  for (std::size_t at = 0; at < parts.size(); ++at) {
    for (const std::string_view word : at % 2 == 1 ? std::vector{parts[at]} : split(parts[at], ' ')) {
      if (!word.empty() && !word.starts_with('%') && !word.starts_with("@@")) words.emplace_back(word);
    }
  }
  return words;
}

std::vector<std::string> command_in_menu(const std::string& name, const Environment& environment) {
  const std::string wanted = comparable(name);
  std::vector<std::string> by_program;
  for (const std::string& path : menu_files(environment)) {
    std::map<std::string, std::string, std::less<>> keys;
    try {
      const std::string text = decode_text_file(os::read_file(path));
      for (const std::string_view line : split(std::string_view(text).substr(0, text.find("[Desktop Action")), '\n')) {
        if (contains(line, "="))
          keys.emplace(trim(line.substr(0, line.find('='))), trim(line.substr(line.find('=') + 1)));
      }
    } catch (const Error&) {
      continue;
    }
    std::vector<std::string> command = words_of(keys["Exec"]);
    if (command.empty() || keys["Terminal"] == "true" || keys["Hidden"] == "true") continue;
    if (comparable(keys["Name"]) == wanted || comparable(base_name(path)) == wanted + ".desktop") return command;
    if (command.size() == 1 && base_name(command.front()) == name) by_program = std::move(command);
  }
  return by_program;
}

bool is_chromium(const std::string& program) {
  const std::string real = os::real_path(program);
  return contains(base_name(program), "chrom") ||
         os::exists(real.substr(0, real.rfind('/')) + "/chrome_100_percent.pak");
}

}  // namespace

std::string program_called(const std::string& name, const Environment& environment) {
  const std::vector<std::string> command = command_in_menu(name, environment);
  return command.empty() ? "" : std::string(base_name(command.front()));
}

os::Launch launch_of(const Launching& launching) {
  const auto& [name, arguments, folder, environment, only_installed] = launching;
  const std::string path = os::setting(environment, "PATH");
  const std::string program =
      only_installed ? "" : os::find_program(contains(name, "/") ? os::absolute_path(name, folder) : name, path);
  os::Launch launch{program.empty() ? command_in_menu(name, environment) : std::vector{program}, environment, "",
                    nullptr, folder};
  if (launch.command.empty() && only_installed) {
    throw Error(Code::policy_denied,
                "This server starts only applications of the desktop's menu, and it has no " + quote_brief(name),
                "Pass a name from that menu, or have the server's owner start it.");
  }
  if (!launch.command.empty()) launch.command.front() = os::find_program(launch.command.front(), path);
  if (launch.command.empty() || launch.command.front().empty())
    throw Error(Code::app_not_found, "There is no program or installed application " + quote_brief(name),
                "Pass its name in the desktop's menu, or its path.");
  if (is_chromium(launch.command.front())) launch.command.emplace_back("--force-renderer-accessibility");
  launch.command.insert(launch.command.end(), arguments.begin(), arguments.end());
  for (const char* on : {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "ACCESSIBILITY_ENABLED", "GNOME_ACCESSIBILITY"})
    launch.environment[on] = "1";
  for (const char* off : {"NO_AT_BRIDGE", "GTK_A11Y", "HANDRAIL_TOKEN"}) launch.environment.erase(off);
  launch.environment.try_emplace("SAL_USE_VCLPLUGIN", "gtk3");
  return launch;
}

}  // namespace handrail::atspi
