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
  for (const auto& [name, ok, detail, fix, code, is_optional] : checks) {
    lines.push_back(fmt::format("{:7} {}: {}", ok ? "ok" : "missing", name, detail));
    if (!ok && is_optional)
      lines.push_back(
          fmt::format("{:7} Web pages work without it. {}", "", replaced(fix, " `doctor` checks the set-up.", "")));
    data.push_back({{"name", name}, {"ok", ok}, {"detail", detail}, {"fix", fix}, {"optional", is_optional}});
  }
  Reply reply{join(lines, "\n"), JsonObject{{"checks", std::move(data)}}};
  for (const Check& check : checks) {
    if (!check.ok && !check.is_optional) throw PartialFailure({check.code, check.detail, check.fix}, std::move(reply));
  }
  return reply;
}

std::vector<Param> with_server_params(std::vector<Param> params) {
  params.insert(
      params.end(),
      {{"tools", Type::texts, Place::option,
        "MCP tool sets, with commas: core (the default), testing, cremote, automobile, selenium."},
       {"allow-hosts", Type::texts, Place::option,
        "Let pages reach only these hosts, with commas: example.org, *.example.org, localhost:3000."},
       {"allow-folders", Type::paths, Place::option,
        "A folder whose files may be opened, uploaded and written; repeat it for more. The current one by default."},
       {"allow-desktop", Type::flag, Place::option,
        "Let clients operate the desktop's applications, a terminal included."},
       {"allow-android", Type::flag, Place::option,
        "Let clients operate Android devices. `--tools automobile` implies it."},
       {"read-only", Type::flag, Place::option,
        "Let clients open and read pages, but not act, run scripts or write."}});
  return with_browser_params(std::move(params));
}

}  // namespace

std::vector<Command> run_commands() {
  constexpr std::string_view area = "Run";
  return {
      {.name = "mcp",
       .area = area,
       .summary = "Serve the Model Context Protocol on standard input and output.",
       .params = with_server_params({}),
       .example = "mcp --allow-hosts example.org",
       .reach = Reach::server},
      {.name = "serve",
       .area = area,
       .summary = "Serve every command, MCP and cremote's API over HTTP.",
       .params = with_server_params({{"port", Type::integer, Place::option, "8989 by default; 0 takes a free one."},
                                     {"host",
                                      Type::text,
                                      Place::option,
                                      "The IP address to listen on; loopback by default. Any other needs a token.",
                                      {},
                                      0,
                                      "--listen"},
                                     {"token-file", Type::path, Place::option,
                                      "Holds the token that clients must send. HANDRAIL_TOKEN does the same."}}),
       .example = "serve --port 8989",
       .reach = Reach::server},
      {.name = "daemon",
       .area = area,
       .summary = "Show the daemon's status, or stop it with all its browsers.",
       .params = {{"action", Type::text, Place::required, "Which.", {"status", "stop"}}},
       .example = "daemon status",
       .effect = Effect::reads,
       .reach = Reach::daemon,
       .run = daemon},
      {.name = "doctor",
       .area = area,
       .summary = "Check that everything needed is here, and say how to get what is not.",
       .example = "doctor",
       .effect = Effect::reads,
       .reach = Reach::local,
       .timeout = Millis(15'000),
       .may_launch = true,
       .run = doctor},
  };
}

}  // namespace handrail
