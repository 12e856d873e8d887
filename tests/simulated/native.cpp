// Takes the place of the real desktop at link time.

#include "backends/ax/platform.hpp"
#include "backends/native/desktop.hpp"
#include "backends/uia/platform.hpp"
#include "base/text.hpp"
#include "os/process.hpp"
#include "os/system_name.hpp"
#include "os/tcp.hpp"
#include "systems.hpp"
#include "world.hpp"

namespace handrail {
namespace {

// The applications report to the loopback port SIMULATED_WITNESS.
void connect_witness(const Environment& environment, Deadline deadline) {
  const auto port = parse_integer(os::setting(environment, "SIMULATED_WITNESS"));
  if (!port) return;
  const auto witness = std::make_shared<os::Stream>(os::connect_tcp("127.0.0.1", static_cast<int>(*port), deadline));
  const std::scoped_lock lock(simulated::world().mutex);
  simulated::world().tell = [witness](const std::string& line) { witness->write(line + "\n", Deadline(Millis(1000))); };
}

}  // namespace

std::string& simulated::system_in_use() {
  static std::string name = os::setting(os::environment(), "SIMULATED_SYSTEM");
  return name;
}

std::string_view os::system_name() { return simulated::system_in_use(); }

std::shared_ptr<native::Platform> native::make_platform(const Environment& environment, Deadline deadline) {
  connect_witness(environment, deadline);
  return os::system_name() == "macos" ? ax::make_platform(simulated::mac_system())
                                      : uia::make_platform(simulated::win32_system(), simulated::connect_uia);
}

std::unique_ptr<PrivateDesktop> native::make_private_desktop(const Environment& /*environment*/, bool is_asked,
                                                             Deadline /*deadline*/) {
  return no_private_desktop(is_asked);
}

}  // namespace handrail
