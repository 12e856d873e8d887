// Runs handrail's commands, which docs/commands.md lists. Failures are thrown as Error.
#pragma once

#include <memory>

#include "handrail/ax_node.hpp"
#include "handrail/error.hpp"

namespace handrail {

class AccessibilityTree;

namespace library {
class Engine;
}

// A handle to one session; copies share it. Any thread may call it. A session runs one command at a time.
class HANDRAIL_API Client {
 public:
  // Runs the engine in this process. Its browsers end with the last client that came from this one.
  static Client in_process();
  // Uses the daemon, and so the sessions of the command line, which outlive this process. If no daemon is running,
  // `program` starts one: a path, or a name on PATH.
  static Client connect(const std::string& program = "handrail");

  // Another session of the same engine or daemon.
  Client session(std::string name) const;

  // The reply as the command line prints it: text("click", {{"ref", "e5"}}).
  std::string text(std::string_view command, const Value::Object& args = {}) const;
  // The `data` of the reply that --json prints.
  Value data(std::string_view command, const Value::Object& args = {}) const;

  // cremote's client calls. An empty string is an absent one; `timeout` is in seconds, and 0 is the default of 5.
  AccessibilityTreeResult get_accessibility_tree(const std::string& tab = "", std::optional<int> depth = {},
                                                 int timeout = 0) const;
  AccessibilityTreeResult get_partial_accessibility_tree(const std::string& tab, const std::string& selector,
                                                         bool fetch_relatives = true, int timeout = 0) const;
  AccessibilityQueryResult query_accessibility_tree(const std::string& tab, const std::string& selector,
                                                    const std::string& accessible_name, const std::string& role,
                                                    int timeout = 0) const;

 private:
  friend class AccessibilityTree;
  friend class library::Engine;
  Client(std::shared_ptr<library::Engine> engine, std::string session);

  std::shared_ptr<library::Engine> engine_;
  std::string session_;
};

}  // namespace handrail
