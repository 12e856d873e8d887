#include "backends/atspi/registry.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/atspi/private_desktop.hpp"

namespace handrail::atspi {
namespace {

constexpr Millis bus_timeout{3000};
constexpr Millis listing_timeout{800};

Object launcher() { return {"org.a11y.Bus", "/org/a11y/bus"}; }
Object daemon() { return {"org.freedesktop.DBus", "/org/freedesktop/DBus"}; }

std::string session_address(const Environment& environment) {
  std::string given = os::setting(environment, "DBUS_SESSION_BUS_ADDRESS");
  const std::string folder = os::setting(environment, "XDG_RUNTIME_DIR");
  return given.empty() && !folder.empty() ? fmt::format("unix:path={}/bus", folder) : given;
}

}  // namespace

Registry::Registry(const Environment& environment, Display& display, Deadline deadline)
    : session_(Bus::open(session_address(environment), false)),
      bus_(Bus::open(os::setting(environment, "AT_SPI_BUS_ADDRESS"), false)) {
  if (!bus_ && session_)
    bus_ = Bus::open(
        std::string(call(*session_, launcher(), {"org.a11y.Bus", "GetAddress"}, deadline.within(bus_timeout)).text()),
        false);
  if (x11::Screen* const screen = bus_ ? nullptr : display.screen())
    bus_ = Bus::open(screen->connection().text_property(screen->connection().root(), "AT_SPI_BUS"), false);
  if (bus_) return;
  if (session_) {
    throw Error(
        Code::platform_not_supported, "The desktop session has no accessibility bus",
        "Install it (Debian: `sudo apt-get install at-spi2-core`), then log in again. `doctor` checks the set-up.");
  }
  std::string alternative = has_display(environment) ? "`launch --private` starts a desktop of its own."
                                                     : "`launch` starts a private desktop.";
  try {
    require_desktop_programs(environment);
  } catch (const Error& missing) {
    alternative = fmt::format("{}. {}", missing.message, missing.suggestion);
  }
  throw Error(Code::platform_not_supported, "There is no accessibility bus, since no D-Bus session can be reached",
              alternative + " For the user's desktop, pass on its DBUS_SESSION_BUS_ADDRESS and DISPLAY.");
}

std::vector<AppInfo> Registry::list(Deadline deadline) {
  Message reply =
      call(*bus_, {registry_name, root_path}, {interfaces::accessible, "GetChildren"}, deadline.within(bus_timeout));
  if (!reply.is_ok()) {
    throw Error(Code::platform_not_supported, "The accessibility bus has no registry that answers",
                "Check that at-spi2-core is installed and the desktop session still runs. `doctor` checks the set-up.");
  }
  const std::vector<Object> roots = reply.objects();
  std::vector<AppInfo> all(roots.size());
  Calls calls;
  for (std::size_t at = 0; at < roots.size(); ++at) {
    AppInfo& info = all[at] = {.name = "", .responds = false, .id = roots[at].peer};
    calls.add(*bus_, daemon(), {"org.freedesktop.DBus", "GetConnectionUnixProcessID", {roots[at].peer}},
              [&info](Message& pid) { info.pid = pid.is_ok() ? static_cast<int>(pid.count()) : -1; });
    calls.add(*bus_, roots[at], property(interfaces::accessible, "Name"),
              [&info](Message& name) { info.name = name.text(); });
    calls.add(*bus_, roots[at], property(interfaces::accessible, "ChildCount"), [&info](Message& count) {
      info.responds = true;
      info.windows = count.is_ok() ? count.integer() : 0;
    });
  }
  calls.await(deadline.within(listing_timeout));
  std::erase_if(all, [](const AppInfo& each) { return each.pid < 0; });
  for (AppInfo& each : all) {
    each.program = os::process_name(each.pid);
    if (!each.name.empty()) names_[each.id] = each.name;
    if (each.name.empty()) each.name = names_.contains(each.id) ? names_[each.id] : each.program;
  }
  std::erase_if(names_, [&](const auto& entry) { return std::ranges::count(all, entry.first, &AppInfo::id) == 0; });
  return all;
}

bool Registry::has(const std::string& peer, Deadline deadline) {
  return call(*bus_, daemon(), {"org.freedesktop.DBus", "NameHasOwner", {peer}}, deadline.within(bus_timeout)).flag();
}

std::optional<bool> Registry::is_switched_on(Deadline deadline) {
  Message reply =
      session_ ? call(*session_, launcher(), property("org.a11y.Status", "IsEnabled"), deadline.within(bus_timeout))
               : Message();
  return reply.is_ok() ? std::optional(reply.flag()) : std::nullopt;
}

void Registry::ask_for_events(Deadline deadline) {
  if (std::exchange(has_asked_, true)) return;
  Calls calls;
  for (const char* event : {"object:state-changed", "object:children-changed", "object:text-changed",
                            "object:property-change:accessible-name", "window:"}) {
    calls.add(*bus_, {registry_name, "/org/a11y/atspi/registry"},
              {registry_name, "RegisterEvent", {event, NoStrings(), ""}}, [](Message&) {});
  }
  calls.await(deadline.within(bus_timeout));
}

}  // namespace handrail::atspi
