#include "frontends/daemon/client.hpp"

#include <fmt/core.h>

#include "base/text.hpp"
#include "frontends/daemon/server.hpp"
#include "frontends/daemon/wire.hpp"
#include "os/files.hpp"
#include "os/local_socket.hpp"
#include "os/process.hpp"

namespace handrail::daemon {
namespace {

constexpr Millis start_patience{8000};
// The daemon keeps the deadline itself; this only covers one that has frozen.
constexpr Millis slack{4000};

// Several clients may do this at once: the daemons race for a lock, and the losers leave.
os::Stream start_and_connect(const std::string& folder, Deadline deadline) {
  const std::string log = folder + "/daemon.log";
  os::Environment environment = os::environment();
  environment["HANDRAIL_HOME"] = os::home_folder();
  while (!deadline.passed()) {
    os::Process process({{os::own_executable(), std::string(serve_argument)}, environment, log});
    for (bool has_left = false; !has_left && !deadline.passed();) {
      has_left = process.await_exit(deadline.within(Millis(1)));
      if (os::Stream stream = os::connect_local(folder); stream.is_open()) {
        process.release();
        return stream;
      }
    }
    if (const std::string complaint = os::read_file(log); !complaint.empty()) {
      throw Error(Code::daemon_error, "The daemon did not start: " + printable(abbreviate(trim(complaint), 400)),
                  "Run `doctor`.");
    }
  }
  throw Error(Code::daemon_error, fmt::format("A daemon holds {} but does not listen", printable(folder)),
              "End that handrail process, then retry.");
}

}  // namespace

std::optional<Printout> ask(const Request& request, Millis time_allowed, bool starts_daemon) {
  const std::string folder = run_folder();
  for (const Deadline start(start_patience); !start.passed();) {
    os::Stream stream = os::connect_local(folder);
    if (!stream.is_open() && !starts_daemon) return std::nullopt;
    if (!stream.is_open()) stream = start_and_connect(folder, start);
    const Deadline deadline(time_allowed + slack);
    const bool was_sent = send_request(stream, request, deadline);
    std::optional<Answer> answer = was_sent ? receive_answer(stream, deadline) : std::nullopt;
    if (!answer && deadline.passed()) {
      throw Error(Code::timeout, "The daemon did not answer",
                  "Run `snapshot` to see whether the command took effect, or end the handrail process.");
    }
    if (!answer)
      throw Error(Code::daemon_error, "The daemon ended during the command, and its sessions with it",
                  "Run `open` to start again.");
    // A daemon that is leaving closes the connection last.
    if (answer->retry || request.command == "daemon") stream.await_input(deadline);
    if (!answer->retry) return std::move(answer->printout);
  }
  throw Error(Code::daemon_error, "Daemons of different versions keep replacing each other",
              "Give each version a HANDRAIL_HOME of its own.");
}

}  // namespace handrail::daemon
