// Commands about handrail itself.
#include <fmt/core.h>

#include "base/text.hpp"
#include "commands/areas.hpp"
#include "commands/host.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace handrail {
namespace {

Reply daemon(Context& context) {
  const bool stops = context.args.text("action") == "stop";
  if (!context.host.is_daemon()) return {"no daemon is running", JsonObject{{"running", false}}};
  const std::size_t sessions = context.host.sessions().size();
  if (stops) context.host.stop();
  return {fmt::format("{} handrail {}, process {}, with {} in {}", stops ? "stopped" : "running:", full_version(),
                      os::process_id(), count_of(sessions, "session"), printable(os::home_folder())),
          JsonObject{{"running", !stops},
                     {"pid", os::process_id()},
                     {"version", full_version()},
                     {"sessions", sessions},
                     {"home", os::home_folder()}}};
}

Check check_home() {
  try {
    os::remove_folder(os::unique_folder(os::private_folder("run")));
    return {"home", true, printable(os::home_folder()) + " can be written"};
  } catch (const Error& error) {
    return {"home", false, error.message, error.suggestion, error.code};
  }
}

Reply doctor(Context& context) {
  std::vector<Check> checks = context.host.backends().diagnose(context.request.environment, context.deadline);
  checks.insert(checks.begin(), check_home());
  std::vector<std::string> lines;
  JsonArray data;
  for (const auto& [name, ok, detail, fix, code] : checks) {
    lines.push_back(fmt::format("{:7} {}: {}", ok ? "ok" : "missing", name, detail));
    data.push_back({{"name", name}, {"ok", ok}, {"detail", detail}, {"fix", fix}});
  }
  Reply reply{join(lines, "\n"), JsonObject{{"checks", std::move(data)}}};
  for (const Check& check : checks) {
    if (!check.ok) throw PartialFailure({check.code, check.detail, check.fix}, std::move(reply));
  }
  return reply;
}

}  // namespace

std::vector<Command> run_commands() {
  constexpr std::string_view area = "Run";
  return {
      {.name = "daemon",
       .area = area,
       .summary = "Show the daemon's status, or stop it with all its browsers.",
       .params = {{"action", Type::text, Place::required, "Which.", {"status", "stop"}}},
       .example = "daemon status",
       .reach = Reach::daemon,
       .run = daemon},
      {.name = "doctor",
       .area = area,
       .summary = "Check that everything needed is here, and say how to get what is not.",
       .example = "doctor",
       .reach = Reach::local,
       .timeout = Millis(15'000),
       .may_launch = true,
       .run = doctor},
  };
}

}  // namespace handrail
