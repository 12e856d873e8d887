#include "commands/guard.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "policy/policy.hpp"

namespace handrail {
namespace {

[[noreturn]] void deny(const std::string& message, const std::string& suggestion) {
  throw Error(Code::policy_denied, message, suggestion);
}

void enforce_read_only(const Command& command, const Args& args) {
  constexpr auto advice = "Open pages and read them instead. Only the server's owner can lift --read-only.";
  // An open dialog would otherwise keep the page from being read.
  const bool only_dismisses = command.name == "dialog" && args.text("answer") == "dismiss";
  const bool presses_keys = command.name == "reader" && args.text("action") == "tab-order";
  if ((command.effect == Effect::changes && !only_dismisses) || presses_keys)
    deny(fmt::format("This server is read-only, and `{}` can change things", command.name), advice);
  if (args.has("profile") || (command.name == "open" && args.has("state")))
    deny("This server is read-only, and loads no other profile or state", advice);
  if (args.has("path")) deny("This server is read-only, and writes no files", "Leave out the path.");
  for (const Param& param : command.params) {
    if (param.writes && args.has(param.name))
      deny("This server is read-only, and writes no files", fmt::format("Leave out {}.", param.name));
  }
}

void enforce_one(const Policy& policy, const Command& command, const Args& args) {
  if (policy.read_only) enforce_read_only(command, args);
  // With a device as the target, the desktop's commands and options mean its applications.
  const bool is_native = command.area == "Desktop" || args.has("app") || args.has("window");
  if (command.name == "devices" || args.has("device")) {
    refuse_on(policy.objection_to_android());
  } else if (is_native && policy.objection_to_android()) {
    refuse_on(policy.objection_to_desktop());
  }
  constexpr auto by_owner = "Only the server's owner can do that, from the command line.";
  const std::string browser = args.has("webdriver") ? "" : args.text("browser");
  if (!browser.empty() && browser != "chromium" && browser != "chrome" && browser != "firefox")
    deny("This server does not run " + quote_brief(browser), "Pass chromium, chrome or firefox, or leave it out.");
  if (args.has("capabilities")) deny("This server takes no capabilities, which can name any program to run", by_owner);

  if (command.name == "daemon" && args.text("action") == "stop" && !policy.own_session.empty())
    deny("This server does not stop the daemon, which holds others' sessions too", by_owner);
  if (policy.confines()) {
    if (args.has("cdp") || args.has("webdriver") || (command.name == "grid" && args.has("url")))
      deny("A confined server attaches to no other browser", by_owner);
    if (command.name == "state" && args.text("action") == "save")
      deny("A confined server does not give out the cookies of every site", by_owner);
    if (command.name == "daemon" && args.text("action") == "stop")
      deny("A confined server does not stop the daemon", by_owner);
  }
  for (const Param& param : command.params) {
    if (param.type == Type::path && args.has(param.name)) refuse_on(policy.objection_to_path(args.text(param.name)));
    if (param.type != Type::paths) continue;
    for (const std::string& path : args.texts(param.name)) refuse_on(policy.objection_to_path(path));
  }
}

}  // namespace

void enforce(const Policy& policy, const Command& command, const Args& args, const std::string& folder) {
  enforce_one(policy, command, args);
  // Before the first step runs.
  for (const Json& step : args.steps("steps")) {
    const Command& inner = command_named(string_at(step, "command"));
    enforce_one(policy, inner, Args(inner, member(step, "args").as_object(), folder));
  }
}

}  // namespace handrail
