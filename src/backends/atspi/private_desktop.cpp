#include "backends/atspi/private_desktop.hpp"

#include <algorithm>
#include <list>
#include <random>

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/scratch.hpp"

namespace handrail::atspi {
namespace {

constexpr Millis start_timeout{10'000};
constexpr auto screen_size = "1600x1200x24";

// An X authority file with one random cookie, for any host and display.
std::string new_authority() {
  using namespace std::string_literals;
  std::string entry = "\xff\xff\0\0\0\0\0\x12MIT-MAGIC-COOKIE-1\0\x10"s;
  std::random_device random;
  for (int count = 0; count < 16; ++count) entry += static_cast<char>(random());
  return entry;
}

class XDesktop : public PrivateDesktop {
 public:
  XDesktop(const Environment& caller, Deadline deadline) {
    const Environment environment = XDesktop::enter(caller);
    os::write_file(path("Xauthority"), new_authority());
    // Portals would show a file chooser in another process, and mount the user's documents in this folder.
    os::make_folder(path("dbus-1/services"));
    for (const char* portal : {"org.freedesktop.portal.Desktop", "org.freedesktop.portal.Documents"})
      os::write_file(path(fmt::format("dbus-1/services/{}.service", portal)),
                     fmt::format("[D-BUS Service]\nName={}\nExec=/bin/false\n", portal));

    // With only an abstract socket and -displayfd, it has no file in /tmp to leave behind.
    start({"Xvfb", ":" + display_, "-screen", "0", screen_size, "-auth", path("Xauthority"), "-nolisten", "tcp",
           "-nolisten", "unix", "-noreset", "-displayfd", "1"},
          environment, deadline, [&] { return contains(os::read_file(path("Xvfb.log")), display_ + "\n"); });
    start({"dbus-daemon", "--session", "--nofork", "--nopidfile", "--address=unix:path=" + path("bus")}, environment,
          deadline, [&] { return os::exists(path("bus")); });
    start({"openbox", "--sm-disable", "--startup", "touch " + path("managed")}, environment, deadline,
          [&] { return os::exists(path("managed")); });
  }

  bool is_running() const override { return std::ranges::none_of(servers_, has_ended); }

  Environment enter(Environment environment) const override {
    for (const char* name : {"WAYLAND_DISPLAY", "AT_SPI_BUS_ADDRESS", "SESSION_MANAGER", "XDG_CURRENT_DESKTOP",
                             "GTK_IM_MODULE", "QT_IM_MODULE", "XMODIFIERS", "HANDRAIL_TOKEN"})
      environment.erase(name);
    Environment own{{"DISPLAY", ":" + display_},
                    {"XAUTHORITY", path("Xauthority")},
                    {"DBUS_SESSION_BUS_ADDRESS", "unix:path=" + path("bus")},
                    {"XDG_RUNTIME_DIR", folder_.path()},
                    {"XDG_SESSION_TYPE", "x11"},
                    {"GDK_BACKEND", "x11"},
                    {"QT_QPA_PLATFORM", "xcb"},
                    {"GSK_RENDERER", "cairo"},
                    {"GIO_USE_VFS", "local"},
                    {"GVFS_DISABLE_FUSE", "1"},
                    {"GTK_USE_PORTAL", "0"}};
    own.merge(environment);
    // A bare shell has no locale, and in "C" applications drop typed text beyond ASCII.
    own.try_emplace("LANG", "C.UTF-8");
    return own;
  }

  void adopt(std::shared_ptr<void> program) override { programs_.push_back(std::move(program)); }

 private:
  static bool has_ended(const os::Process& process) { return process.await_exit(Deadline(Millis(0))); }
  std::string path(std::string_view name) const { return fmt::format("{}/{}", folder_.path(), name); }

  void start(std::vector<std::string> command, const Environment& environment, Deadline deadline,
             const std::function<bool()>& is_ready) {
    const std::string name = command.front();
    const std::string log = path(name + ".log");
    command.front() = os::find_program(name, os::setting(environment, "PATH"));
    const os::Process& server = servers_.emplace_back(os::Launch{
        .command = std::move(command), .environment = environment, .log_path = log, .ends_with_parent = true});
    deadline.within(start_timeout).poll(Millis(5), [&] { return has_ended(server) || is_ready(); });
    if (has_ended(server) || !is_ready())
      throw Error(Code::platform_not_supported,
                  fmt::format("{} did not start for a private desktop: {}", name,
                              quote_brief(collapse_space(os::read_file(log)), 300)),
                  "Retry. `doctor` checks the set-up.");
  }

  // A socket's path is at most 108 bytes long, which the home folder may exceed.
  os::Scratch folder_{"/tmp"};
  std::string display_ = std::to_string(100'000 + std::random_device()() % 900'000);
  std::list<os::Process> servers_;
  std::vector<std::shared_ptr<void>> programs_;
};

}  // namespace

bool has_display(const Environment& environment) {
  return !os::setting(environment, "DISPLAY").empty() || !os::setting(environment, "WAYLAND_DISPLAY").empty();
}

void require_desktop_programs(const Environment& environment) {
  std::vector<std::string> programs;
  std::vector<std::string> packages;
  for (const auto& [program, package] : {std::pair("Xvfb", "xvfb"), {"dbus-daemon", "dbus"}, {"openbox", "openbox"}}) {
    if (!os::find_program(program, os::setting(environment, "PATH")).empty()) continue;
    programs.emplace_back(program);
    packages.emplace_back(package);
  }
  if (programs.empty()) return;
  throw Error(Code::platform_not_supported,
              fmt::format("A private desktop needs programs that are not installed: {}", join(programs, ", ")),
              fmt::format("Install them (Debian: `sudo apt-get install {} at-spi2-core`).", join(packages, " ")));
}

std::unique_ptr<PrivateDesktop> start_private_desktop(const Environment& environment, Deadline deadline) {
  require_desktop_programs(environment);
  return std::make_unique<XDesktop>(environment, deadline);
}

}  // namespace handrail::atspi
