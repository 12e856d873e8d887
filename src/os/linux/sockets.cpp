#include "os/sockets.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>

#include "os/posix/unix.hpp"

namespace handrail::os {

Stream open_socket(int family) { return Stream(socket(family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0)); }

Stream accept_on(const Stream& listener) {
  return Stream(accept4(listener.descriptor(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
}

bool open_socket_pair(std::array<int, 2>& ends) {
  return socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0;
}

std::string shortcut_to(const std::string& folder, Stream& holder) {
  holder = Stream(open(folder.c_str(), O_PATH | O_CLOEXEC));
  return fmt::format("/proc/self/fd/{}", holder.descriptor());
}

bool Stream::has_hung_up() const {
  pollfd watched{.fd = descriptor_, .events = POLLRDHUP, .revents = 0};
  return poll(&watched, 1, 0) > 0;
}

}  // namespace handrail::os
