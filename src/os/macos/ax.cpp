#include "os/ax.hpp"

#include "os/library.hpp"
#include "os/process.hpp"

namespace handrail::os::ax {
namespace {

// Loaded when the desktop is first used, so that a client starts quickly.
void* find(const char* name) {
  static const Library core("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation", "macOS 11");
  static const Library launch("/System/Library/Frameworks/CoreServices.framework/CoreServices", "macOS 11");
  static const Library services("/System/Library/Frameworks/ApplicationServices.framework/ApplicationServices",
                                "macOS 11");
  const std::string_view symbol = name;
  if (symbol.starts_with("CF") || symbol.starts_with("kCF")) return core.find<void*>(name);
  return (symbol.starts_with("LS") ? launch : services).find<void*>(name);
}

bool run(const std::vector<std::string>& command, Deadline deadline) {
  const Process process({command, environment(), "/dev/null"});
  return process.await_exit(deadline) && !process.has_failed();
}

}  // namespace

const System& system() {
  static const System loaded{find, process_name, kill_process, run};
  return loaded;
}

}  // namespace handrail::os::ax
