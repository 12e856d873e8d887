#include "os/stream.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <system_error>
#include <vector>

#include "base/error.hpp"
#include "os/posix/unix.hpp"

namespace handrail::os {
namespace {

bool await(int descriptor, short events, Deadline deadline) {
  pollfd watched{.fd = descriptor, .events = events, .revents = 0};
  for (;;) {
    const int ready = poll(&watched, 1, static_cast<int>(std::min(deadline.left(), Millis(3'600'000)).count()));
    if (ready > 0) return true;
    if (deadline.passed() || (ready < 0 && errno != EINTR)) return false;
  }
}

}  // namespace

Stream::~Stream() {
  if (is_open()) close(descriptor_);
}

bool Stream::await_input(Deadline deadline) const { return await(descriptor_, POLLIN, deadline); }
bool Stream::await_output(Deadline deadline) const { return await(descriptor_, POLLOUT, deadline); }

Transfer Stream::read(std::string& buffer, Deadline deadline) const {
  std::array<char, 65536> chunk;  // NOLINT(cppcoreguidelines-pro-type-member-init): filled before it is read.
  for (;;) {
    const ssize_t count = ::read(descriptor_, chunk.data(), chunk.size());
    if (count > 0) {
      buffer.append(chunk.data(), static_cast<std::size_t>(count));
      return Transfer::done;
    }
    if (count == 0 || (errno != EAGAIN && errno != EINTR)) return Transfer::closed;
    if (!await_input(deadline)) return Transfer::timed_out;
  }
}

Transfer Stream::write(std::string_view bytes, Deadline deadline) const {
  while (!bytes.empty()) {
    // A program that links the library may not have turned SIGPIPE off.
    ssize_t count = send(descriptor_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (count < 0 && errno == ENOTSOCK) count = ::write(descriptor_, bytes.data(), bytes.size());
    if (count >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(count));
    } else if (errno != EAGAIN && errno != EINTR) {
      return Transfer::closed;
    } else if (!await_output(deadline)) {
      return Transfer::timed_out;
    }
  }
  return Transfer::done;
}

void Stream::shut_down() const { shutdown(descriptor_, SHUT_RDWR); }
void Stream::stop_reading() const { shutdown(descriptor_, SHUT_RD); }
void Stream::stop_writing() const { shutdown(descriptor_, SHUT_WR); }

void await_any(std::span<const std::pair<int, int>> descriptors, Deadline deadline) {
  std::vector<pollfd> watched;
  for (const auto& [descriptor, events] : descriptors) watched.push_back({descriptor, static_cast<short>(events), 0});
  // In slices, so that a cancellation is noticed.
  poll(watched.data(), watched.size(), static_cast<int>(std::min(deadline.left(), Millis(100)).count()));
}

Stream standard_input() { return Stream(fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)); }
Stream standard_output() { return Stream(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 3)); }

std::pair<Stream, Stream> stream_pair() {
  std::array<int, 2> ends{};
  if (!open_socket_pair(ends)) {
    throw Error(Code::limit_exceeded, "Cannot open a socket: " + last_failure(), "Close some sessions, then retry.");
  }
  fcntl(ends[0], F_SETFL, O_NONBLOCK);
  return {Stream(ends[0]), Stream(ends[1])};
}

void survive_broken_pipes() { static_cast<void>(std::signal(SIGPIPE, SIG_IGN)); }

std::string last_failure() { return std::generic_category().message(errno); }

}  // namespace handrail::os
