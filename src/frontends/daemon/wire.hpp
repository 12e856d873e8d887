// What a client and its daemon say to each other: one request per connection, any number of progress reports, and one
// answer, each a line of JSON. The answer's line is followed by the bytes to print and then by its images. A client
// that hangs up cancels its request. Later versions only add members, so that any client can stop any daemon, and a
// program linked to the library can use a newer one.
#pragma once

#include "frontends/output.hpp"
#include "os/stream.hpp"

namespace handrail::daemon {

constexpr std::size_t max_request_bytes = std::size_t{64} << 20;
// Not a command: the request's session ends when the connection does.
constexpr std::string_view lease_command = "(lease)";

// A daemon of any version runs this one, and may end after it.
constexpr std::string_view control_command = "daemon";

// Where the socket, its lock and the log are.
std::string run_folder();

struct RequestMessage {
  Request request;
  std::string version;  // The build that the daemon must be; empty for any.
};

struct Answer {
  CliOutput output{};
  bool retry = false;  // The daemon is exiting in favour of another; nothing was run.
};

bool send_request(const os::Stream& stream, const Request& request, std::string_view version, Deadline deadline);
std::optional<RequestMessage> receive_request(const os::Stream& stream, Deadline deadline);
void send_progress(const os::Stream& stream, const Progress& progress, Deadline deadline);
void send_answer(const os::Stream& stream, const Answer& answer, Deadline deadline);
// While it waits, it repeats the last progress a few times a second.
std::optional<Answer> receive_answer(const os::Stream& stream, const Caller& caller, Deadline deadline);

}  // namespace handrail::daemon
