#include "os/sockets.hpp"

#include <poll.h>

#include <cerrno>
#include <vector>

namespace handrail::os {

void start_sockets() {}

NativeSocket native_socket(const Stream& socket) { return socket.descriptor(); }

SocketFailure last_socket_failure() {
  if (errno == EINPROGRESS) return SocketFailure::under_way;
  if (errno == EADDRNOTAVAIL) return SocketFailure::no_such_address;
  return errno == EMFILE || errno == ENFILE ? SocketFailure::too_many : SocketFailure::other;
}

void reserve_port(const Stream& listener) { turn_on(listener, SOL_SOCKET, SO_REUSEADDR); }

const Stream* await_client(std::span<const Stream> listeners) {
  std::vector<pollfd> watched;
  watched.reserve(listeners.size());
  for (const Stream& each : listeners) watched.push_back({.fd = each.descriptor(), .events = POLLIN, .revents = 0});
  poll(watched.data(), watched.size(), -1);
  for (std::size_t at = 0; at < watched.size(); ++at) {
    if (watched[at].revents != 0) return &listeners[at];
  }
  return nullptr;
}

}  // namespace handrail::os
