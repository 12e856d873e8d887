#include "os/tcp.hpp"

#include <algorithm>
#include <cstring>
#include <memory>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/sockets.hpp"

namespace handrail::os {
namespace {

std::vector<Endpoint> endpoints_of(const std::string& host, bool looks_up = false) {
  start_sockets();
  std::vector<Endpoint> found;
  // Clients try both for this name, whatever the hosts file says, and another program must not get one of them.
  for (const std::string& name :
       host == "localhost" ? std::vector<std::string>{"127.0.0.1", "::1"} : std::vector{host}) {
    addrinfo wanted{};
    wanted.ai_flags = looks_up ? 0 : AI_NUMERICHOST;
    wanted.ai_socktype = SOCK_STREAM;
    addrinfo* first = nullptr;
    if (getaddrinfo(name.c_str(), nullptr, &wanted, &first) != 0) continue;
    const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(first, &freeaddrinfo);
    Endpoint& endpoint = found.emplace_back();
    endpoint.size = static_cast<socklen_t>(first->ai_addrlen);  // NOLINT(readability-redundant-casting): on Windows.
    std::memcpy(&endpoint.six, first->ai_addr, endpoint.size);
  }
  return found;
}

}  // namespace

bool is_loopback(const std::string& host) { return std::ranges::all_of(endpoints_of(host), &Endpoint::is_loopback); }

Stream connect_tcp(const std::string& host, int port, Deadline deadline) {
  for (Endpoint endpoint : endpoints_of(host, true)) {
    endpoint.port() = htons(static_cast<std::uint16_t>(port));
    Stream socket = open_socket(endpoint.any.sa_family);
    if (connect(native_socket(socket), &endpoint.any, endpoint.size) != 0 &&
        last_socket_failure() != SocketFailure::under_way)
      continue;
    if (!socket.await_output(deadline) || getpeername(native_socket(socket), &endpoint.any, &endpoint.size) != 0)
      continue;
    turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
    return socket;
  }
  return {};
}

TcpListener::TcpListener(const std::string& host, int port) : port_(port) {
  for (Endpoint endpoint : endpoints_of(host)) {
    endpoint.port() = htons(static_cast<std::uint16_t>(port_));
    Stream socket = open_socket(endpoint.any.sa_family);
    if (!socket.is_open()) continue;
    reserve_port(socket);
    if (bind(native_socket(socket), &endpoint.any, endpoint.size) != 0 ||
        listen(native_socket(socket), SOMAXCONN) != 0) {
      if (last_socket_failure() == SocketFailure::no_such_address) continue;
      throw Error(Code::daemon_error,
                  fmt::format("Cannot listen on port {} of {}: {}", port_, printable(host), last_failure()),
                  "End the program that has it, or pass another --port.");
    }
    getsockname(native_socket(socket), &endpoint.any, &endpoint.size);
    port_ = ntohs(endpoint.port());

    sockets_.push_back(std::move(socket));
  }
  if (sockets_.empty()) {
    throw Error(Code::invalid_args, fmt::format("{} is not an address of this machine", quote_brief(host)),
                "Pass localhost, one of its IP addresses, or 0.0.0.0 for all.");
  }
}

Stream TcpListener::accept() const {
  const Stream* const ready = await_client(sockets_);
  if (ready == nullptr) return {};
  Stream connection = accept_on(*ready);
  if (connection.is_open()) {
    turn_on(connection, IPPROTO_TCP, TCP_NODELAY);
  } else if (last_socket_failure() == SocketFailure::too_many) {
    Deadline(Millis(50)).await();
  }
  return connection;
}

bool is_own_user(const Stream& connection) {
  Endpoint ours;
  Endpoint theirs;
  if (getsockname(native_socket(connection), &ours.any, &ours.size) != 0 ||
      getpeername(native_socket(connection), &theirs.any, &theirs.size) != 0) {
    return false;
  }
  return owns_far_end(ours, theirs);
}

}  // namespace handrail::os
