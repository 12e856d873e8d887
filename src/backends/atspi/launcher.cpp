#include "backends/atspi/launcher.hpp"

#include <algorithm>
#include <array>

#include "backends/atspi/menu.hpp"
#include "backends/desktop/naming.hpp"
#include "base/text.hpp"
#include "os/files.hpp"

namespace handrail::atspi {
namespace {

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
  if (launch.command.empty() && only_installed) desktop::reject_program(name, true);
  if (!launch.command.empty()) launch.command.front() = os::find_program(launch.command.front(), path);
  if (launch.command.empty() || launch.command.front().empty()) desktop::reject_program(name, false);
  if (is_chromium(launch.command.front())) launch.command.emplace_back("--force-renderer-accessibility");
  launch.command.insert(launch.command.end(), arguments.begin(), arguments.end());
  for (const char* on : {"QT_LINUX_ACCESSIBILITY_ALWAYS_ON", "ACCESSIBILITY_ENABLED", "GNOME_ACCESSIBILITY"})
    launch.environment[on] = "1";
  for (const char* off : {"NO_AT_BRIDGE", "GTK_A11Y", "HANDRAIL_TOKEN"}) launch.environment.erase(off);
  launch.environment.try_emplace("SAL_USE_VCLPLUGIN", "gtk3");
  return launch;
}

}  // namespace handrail::atspi
