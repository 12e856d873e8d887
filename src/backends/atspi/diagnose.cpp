// What `doctor` says of the desktop.
#include <fmt/core.h>

#include "backends/atspi/platform.hpp"
#include "backends/atspi/registry.hpp"
#include "base/text.hpp"

namespace handrail::atspi {
namespace {

Check check_input(const Environment& environment, Display& display) {
  if (!os::setting(environment, "WAYLAND_DISPLAY").empty()) {
    return {"desktop input", false,
            "under Wayland, keys, the pointer and screenshots reach only applications that use XWayland",
            "Start an application with GDK_BACKEND=x11 QT_QPA_PLATFORM=xcb where you need them."};
  }
  if (display.screen() == nullptr)
    return {"desktop input", false, "no X server can be reached, so there are no keys, pointer or screenshots",
            "Set DISPLAY, and install libxcb1."};
  return {"desktop input", true,
          fmt::format("the X server {} answers", printable(os::setting(environment, "DISPLAY")))};
}

}  // namespace

std::vector<Check> diagnose(const Environment& environment, Deadline deadline) {
  std::vector<Check> checks;
  Display display(environment);
  try {
    Registry registry(environment, display, deadline);
    checks.push_back(
        {"desktop", true, "the accessibility bus has " + count_of(registry.list(deadline).size(), "application")});
    if (registry.is_switched_on(deadline) == false) {
      checks.push_back(
          {"desktop accessibility", false, "it is switched off, so Qt applications and Firefox cannot be read",
           "Run `gsettings set org.gnome.desktop.interface toolkit-accessibility true`, or start them with `launch`."});
    }
    checks.push_back(check_input(environment, display));
  } catch (const Error& error) {
    checks.push_back({"desktop", false, error.message, error.suggestion, error.code});
  }
  for (Check& check : checks) check.optional = true;
  return checks;
}

}  // namespace handrail::atspi
