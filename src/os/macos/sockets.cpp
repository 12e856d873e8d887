#include "os/sockets.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/event.h>
#include <unistd.h>

#include <climits>
#include <functional>

#include "os/posix/unix.hpp"

namespace handrail::os {
namespace {

// No child can catch the descriptor before it is marked, since Process passes on only those that it names.
Stream without_blocking(int descriptor) {
  Stream socket(descriptor);
  if (!socket.is_open()) return socket;
  fcntl(descriptor, F_SETFD, FD_CLOEXEC);
  fcntl(descriptor, F_SETFL, O_NONBLOCK);
  turn_on(socket, SOL_SOCKET, SO_NOSIGPIPE);
  return socket;
}

}  // namespace

Stream open_socket(int family) { return without_blocking(socket(family, SOCK_STREAM, 0)); }

Stream accept_on(const Stream& listener) { return without_blocking(accept(listener.descriptor(), nullptr, nullptr)); }

bool open_socket_pair(std::array<int, 2>& ends) {
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) return false;
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
  return true;
}

// A link in the temporary folder that the system keeps for this user alone.
std::string shortcut_to(const std::string& folder, Stream& /*holder*/) {
  std::array<char, PATH_MAX> temporary{};
  if (confstr(_CS_DARWIN_USER_TEMP_DIR, temporary.data(), temporary.size()) == 0) return "/var/empty";
  std::string link = fmt::format("{}handrail-{:016x}", temporary.data(), std::hash<std::string>()(folder));
  symlink(folder.c_str(), link.c_str());
  return link;
}

// Unlike poll(), a queue tells of the end even while input is unread.
bool Stream::has_hung_up() const {
  const Stream queue(kqueue());
  struct kevent event{};
  EV_SET(&event, descriptor_, EVFILT_READ, EV_ADD, 0, 0, nullptr);
  const timespec at_once{};
  return kevent(queue.descriptor(), &event, 1, &event, 1, &at_once) > 0 && (event.flags & (EV_EOF | EV_ERROR)) != 0;
}

}  // namespace handrail::os
