// What a command is. Parsing, help, the policy, flows, the bindings and every front end derive from this.
#pragma once

#include <fmt/core.h>

#include <any>

#include "api/args.hpp"
#include "api/request.hpp"
#include "base/data_json.hpp"

namespace handrail {

struct Context;

enum class Effect : std::uint8_t {
  reads,
  browses,  // Changes what is shown, as following a link does.
  changes,
};

enum class RunsIn : std::uint8_t {
  session,       // A session in the daemon, which is started if need be.
  open_session,  // The same, but no daemon or browser is started for it.
  daemon,        // In the daemon, if one is running.
  caller,
  server,  // It is a front end itself, which only the command line starts.
};

// The options with which it can choose the session's target.
enum TargetOption : std::uint8_t { by_app = 1 << 0, by_device = 1 << 1, by_file = 1 << 2 };
constexpr unsigned live_target = by_app | by_device;
constexpr unsigned any_target = live_target | by_file;

enum class Recorded : std::uint8_t { unless_it_reads, always, never, barred };  // The last cannot be in a flow at all.

// Where MCP lists it. The tool `act` accepts every session command, listed or not.
enum class Offered : std::uint8_t { nowhere, by_act, for_testing };

struct Traits {
  std::string_view name;
  std::string_view summary;
  std::string_view example;
  Effect effect = Effect::changes;
  unsigned targets = 0;
  Offered tool = Offered::nowhere;
  RunsIn runs_in = RunsIn::session;
  Millis timeout{8000};
  unsigned permissions = 0;
  Recorded recorded = Recorded::unless_it_reads;
  bool may_launch = false;            // It needs the caller's environment.
  bool sets_target = false;           // A flow that starts with it needs no earlier step to reach its target.
  bool shows_progress = false;        // On the command line too.
  bool is_observer = false;           // It takes no events, and is not logged.
  bool keeps_leave_question = false;  // A pending beforeunload prompt can still be answered with `dialog` after it.
  Millis pause{0};                    // Time that it spends waiting, in addition to the timeout.

  bool has_session() const { return runs_in == RunsIn::session || runs_in == RunsIn::open_session; }
};

using AnyReply = Reply<JsonText>;

struct Command : Traits {
  std::string_view area;
  std::vector<Param> params;
  DataType (*result)() = nullptr;
  // Makes the struct of arguments, and adjusts the traits for this call.
  std::any (*read)(const JsonObject& values, Traits& traits) = nullptr;
  AnyReply (*run)(const std::any& args, Context& context, Format format) = nullptr;

  // Its own parameters, then those that it shares.
  std::vector<Param> all_params() const;
  const Param* param(std::string_view name) const;
};

// In the order of the help. commands/table.cpp defines it.
const std::vector<Command>& commands();
const Command* find_command(std::string_view name);
// Fails with Code::invalid_args, naming the nearest command.
const Command& command_named(std::string_view name);

// The arguments that commands share, where their traits say so.
struct CommonArgs : Args {
  Path file = option("file", "Make a saved snapshot, or a dump of an Android screen, the session's target.");
  std::optional<std::string> app = option("app", "Make this desktop application the target: a name or a process id.")
                                       .needs(use_apps)
                                       .with(is_per_run);
  std::optional<std::string> window = option("window", "Make this window the target: an id, a title, or `focused`.")
                                          .alias("--window-id")
                                          .needs(use_apps)
                                          .with(is_per_run);
  std::optional<std::string> device =
      option("device", "Make this Android device the target: a serial number, or `any` for the only one.")
          .needs(use_android)
          .with(is_per_run);
  std::optional<int> timeout = option("timeout", "The deadline, in milliseconds.").at_least(1).with(is_time);
};

// A wrong call. Its suggestion ends with the command's example.
struct UsageError : Error {
  UsageError(const Command& command, std::string message, const std::string& advice = "");

  std::string by_name;  // The suggestion for a caller that has no command line.
};

// As as_error(), in words that suit the request's caller.
Error error_for(const Request& request, const std::exception& exception);

// "Did you mean x? ", or nothing.
std::string did_you_mean(std::string_view given, const std::vector<std::string_view>& known,
                         std::string_view prefix = "");

template <class Data>
AnyReply erased(Reply<Data> reply, Format format) {
  JsonText data = format == Format::json ? json_text(reply.data) : JsonText();
  return std::move(reply).with(std::move(data));
}

// Collects commands. Each is a struct of Args that also has:
//   static constexpr Traits traits;
//   Reply<Data> run(Context&) const;   unless it is a server
//   void adjust(Traits&) const;        if its traits depend on its arguments
//   using Result = Data;               if run() gives an AnyReply
class Table {
 public:
  template <class... Declaration>
  void add() {
    (add_one<Declaration>(), ...);
  }

  std::string_view area;
  std::vector<Command> commands;

 private:
  template <class Declaration>
  void add_one() {
    Command& command = append(Declaration::traits, params_in<Declaration>());
    command.read = [](const JsonObject& values, [[maybe_unused]] Traits& traits) -> std::any {
      auto args = args_from<Declaration>(values);
      if constexpr (requires { args.adjust(traits); }) args.adjust(traits);
      return args;
    };
    if constexpr (Declaration::traits.runs_in != RunsIn::server) {
      command.result = type_of<decltype(std::declval<Declaration>().run(std::declval<Context&>()).data)>;
      if constexpr (requires { typename Declaration::Result; }) command.result = type_of<typename Declaration::Result>;
      command.run = [](const std::any& args, Context& context, Format format) {
        return erased(std::any_cast<const Declaration&>(args).run(context), format);
      };
    }
  }

  Command& append(const Traits& traits, std::vector<Param> params);
};

}  // namespace handrail
