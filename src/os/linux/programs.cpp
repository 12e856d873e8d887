#include "os/programs.hpp"

#include <fmt/core.h>

#include "os/posix/unix.hpp"

namespace handrail::os {

std::vector<std::string> usual_places(Program program, const Environment& environment) {
  switch (program) {
    case Program::chromium:
      return {"chromium", "chromium-browser", "/usr/bin/chromium", "/usr/lib/chromium/chromium", "/snap/bin/chromium"};
    case Program::chrome:
      return {"google-chrome", "google-chrome-stable", "chrome", "/opt/google/chrome/chrome"};
    case Program::firefox:
      return {"firefox", "firefox-esr"};
    case Program::adb:
      return {setting(environment, "HOME") + "/Android/Sdk/platform-tools/adb"};
    case Program::edge:
      break;
  }
  return {};
}

std::string how_to_install(Program program) {
  if (program == Program::adb) return "`apt install adb`";
  return fmt::format("Debian: `sudo apt-get install {}`", program == Program::firefox ? "firefox-esr" : "chromium");
}

std::vector<std::string> unattended_browser_flags() { return {}; }

bool has_display(const Environment& environment) {
  return !setting(environment, "DISPLAY").empty() || !setting(environment, "WAYLAND_DISPLAY").empty();
}

LibraryName curl_library() { return {"libcurl.so.4", "libcurl4"}; }

std::string library_advice(const std::string& package) {
  return fmt::format("Install it (Debian: `sudo apt-get install {}`). Web pages work without it.", package);
}

}  // namespace handrail::os
