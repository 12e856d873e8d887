// What a client and its daemon say to each other: one request and one answer per connection, each a line of JSON.
// The answer's line is followed by the bytes to print. Every version keeps this much, so that any client can stop
// any daemon.
#pragma once

#include "commands/command.hpp"
#include "commands/response.hpp"
#include "os/stream.hpp"

namespace handrail::daemon {

constexpr std::size_t max_request_bytes = std::size_t{64} << 20;

// Where the socket, its lock and the log are.
std::string run_folder();

struct Letter {
  Request request;
  std::string version;
};

struct Answer {
  Printout printout{};
  bool retry = false;  // The daemon is making way for another; nothing was run.
};

bool send_request(const os::Stream& stream, const Request& request, Deadline deadline);
std::optional<Letter> receive_request(const os::Stream& stream, Deadline deadline);
void send_answer(const os::Stream& stream, const Answer& answer, Deadline deadline);
std::optional<Answer> receive_answer(const os::Stream& stream, Deadline deadline);

}  // namespace handrail::daemon
