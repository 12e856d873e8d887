// The command table. Parsing, help, the reference and every front end derive from it.
#pragma once

#include "commands/response.hpp"
#include "engine/operation.hpp"

namespace handrail {

class Host;

enum class Type : std::uint8_t {
  flag,
  text,
  integer,
  target,  // A ref or a locator.
  path,    // Relative to the caller's folder.
  texts,
  paths,
  steps,  // An array of {"command": …, "args": {…}}.
};

enum class Place : std::uint8_t { option, optional, required };  // The last two are positional.

struct Param {
  std::string_view name;
  Type type = Type::text;
  Place place = Place::option;
  std::string_view help{};
  std::vector<std::string_view> choices{};
  int minimum = 0;
  std::string_view alias{};  // Another spelling on the command line, with its dashes.
  bool writes = false;       // Giving it has a file written.

  bool is_list() const { return type == Type::texts || type == Type::paths || type == Type::steps; }
};

// It takes milliseconds, which may also be written "1.5s" or "500ms".
bool is_time(const Param& param);
std::optional<long long> parse_milliseconds(std::string_view text);

struct Command;

// A command's arguments, checked against its parameters.
class Args {
 public:
  // Fails with Code::invalid_args. Integers and flags may be given as text, and `max_refs` for `max-refs`.
  Args(const Command& command, const JsonObject& given, const std::string& folder);

  bool has(std::string_view name) const { return !member(values_, name).is_null(); }
  bool flag(std::string_view name) const { return flag_at(values_, name); }
  std::string text(std::string_view name) const { return std::string(string_at(values_, name)); }
  std::optional<std::string> optional_text(std::string_view name) const;
  int integer(std::string_view name, int fallback = 0) const { return has(name) ? int_at(values_, name) : fallback; }
  std::vector<std::string> texts(std::string_view name) const;
  const JsonArray& steps(std::string_view name) const { return array_at(values_, name); }
  const JsonObject& all() const { return values_.get_object(); }

 private:
  Json values_;
};

struct Request {
  std::string command{};
  JsonObject args{};
  std::string session = "default";
  Format format = Format::text;
  std::string folder = "/";
  Environment environment{};
  std::string tab{};           // An id or a number: made current first, within the same turn.
  BrowserOptions browser{};    // What to start or attach to where the arguments do not say.
  PolicyPtr policy{};          // Null: anything goes.
  bool wants_desktop = false;  // A session whose target is elsewhere turns to the window that has the focus.
  bool takes_images = false;   // A screenshot comes in the reply, and is saved only if it has a path.
  std::string companion{};     // For a server: a further session beside `session`, which ends with that server.
};

struct Progress {
  int steps_done = 0;
  int steps = 1;
  std::string last_step{};
};

// Whoever waits for a request.
struct Caller {
  std::stop_token cancel{};
  std::function<void(const Progress&)> on_progress{};
};

// Has a request carried out, wherever the front end does that.
using Dispatch = std::function<Printout(Request)>;

struct Context {
  Host& host;
  Session& session;
  const Request& request;
  const Caller& caller;
  const Args& args;
  Deadline deadline;
};

enum class Reach : std::uint8_t {
  session,  // Runs in a session of the daemon, which is started for it.
  daemon,   // Asks the daemon if one is running.
  local,    // Runs in the caller's process.
  server,   // Is a front end itself, which only the command line starts.
};

enum class Effect : std::uint8_t {
  reads,
  browses,  // Changes what is shown, as following a link does.
  changes,
};

struct Command {
  std::string_view name;
  std::string_view area;
  std::string_view summary;
  std::vector<Param> params{};
  std::string_view example{};
  Effect effect = Effect::changes;
  Reach reach = Reach::session;
  Millis timeout{8000};
  bool may_launch = false;      // It needs the caller's environment.
  bool takes_target = false;    // --app, --window and --device.
  bool shows_progress = false;  // On the command line too.
  bool looks_on = false;        // It is not the session's own: it takes no events, and is no part of the history.
  Millis (*more_time)(const Args&) = nullptr;  // Beyond `timeout`, for arguments that ask for much work.
  Reply (*run)(Context&) = nullptr;
};

const std::vector<Command>& commands();
// Fails with Code::invalid_args, naming the nearest command.
const Command& command_named(std::string_view name);
// The command's own parameters, then those that it shares: the target's, and `timeout` unless it is a server.
std::vector<Param> params_of(const Command& command);

// A browser behind WebDriver gets this much more time, and may spend it in a Grid's queue.
constexpr Millis slow_start_time{30'000};
bool is_slow_to_start(const BrowserOptions& options);
// The longest that a request may take.
Millis time_allowed(const Command& command, const Args& args);

// `suggestion` ends with the command's example.
[[noreturn]] void misuse(const Command& command, const std::string& message, const std::string& suggestion = "");
// For a caller that has no command line: `suggestion` with the arguments' names in place of misuse()'s example.
std::string with_argument_names(const std::string& suggestion);
// "Did you mean x? ", or nothing.
std::string did_you_mean(std::string_view given, const std::vector<std::string_view>& known,
                         std::string_view prefix = "");

}  // namespace handrail
