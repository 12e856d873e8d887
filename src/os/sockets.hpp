// One interface for each system's sockets. It is not for use outside src/os.
#pragma once

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#endif

#include <cstdint>
#include <span>

#include "os/stream.hpp"

namespace handrail::os {

struct Endpoint {
  union {
    sockaddr any;
    sockaddr_in four;
    sockaddr_in6 six{};
  };
  socklen_t size = sizeof six;

  bool is_six() const { return any.sa_family == AF_INET6; }
  std::uint16_t& port() { return is_six() ? six.sin6_port : four.sin_port; }
  bool is_loopback() const {
    return is_six() ? IN6_IS_ADDR_LOOPBACK(&six.sin6_addr) != 0 : ntohl(four.sin_addr.s_addr) >> 24 == 127;
  }
};

using NativeSocket = decltype(::socket(0, 0, 0));
enum class SocketFailure : std::uint8_t { under_way, no_such_address, too_many, other };

// Comes before any other call of the system's sockets.
void start_sockets();
NativeSocket native_socket(const Stream& socket);
SocketFailure last_socket_failure();

// Neither of these blocks, or passes to a child.
Stream open_socket(int family);
Stream accept_on(const Stream& listener);

// Lets a listener take a port that was in use a moment ago, and nobody take it from the listener.
void reserve_port(const Stream& listener);
// The first with a client waiting, or null.
const Stream* await_client(std::span<const Stream> listeners);

// Whether this user has the socket at `theirs` that is connected to `ours`.
bool owns_far_end(Endpoint ours, Endpoint theirs);

inline void turn_on(const Stream& socket, int level, int option) {
  const int on = 1;
  setsockopt(native_socket(socket), level, option, reinterpret_cast<const char*>(&on), sizeof on);
}

}  // namespace handrail::os
