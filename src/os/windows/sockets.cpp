#include "os/sockets.hpp"

#include <array>

#include "os/windows/resource.hpp"

namespace handrail::os {
namespace {

class Socket : public Resource {
 public:
  explicit Socket(SOCKET socket) : socket_(socket) {}
  ~Socket() override { closesocket(socket_); }

  SOCKET native() const { return socket_; }

  Transfer read(std::string& buffer, Deadline deadline) override {
    std::array<char, 65536> chunk;
    for (;;) {
      const int count = recv(socket_, chunk.data(), chunk.size(), 0);
      if (count > 0) {
        buffer.append(chunk.data(), count);
        return Transfer::done;
      }
      if (count == 0 || WSAGetLastError() != WSAEWOULDBLOCK) return Transfer::closed;
      if (!await_input(deadline)) return Transfer::timed_out;
    }
  }

  Transfer write(std::string_view bytes, Deadline deadline) override {
    while (!bytes.empty()) {
      const int count = send(socket_, bytes.data(), static_cast<int>(std::min<std::size_t>(bytes.size(), 1 << 20)), 0);
      if (count >= 0) {
        bytes.remove_prefix(count);
      } else if (WSAGetLastError() != WSAEWOULDBLOCK) {
        return Transfer::closed;
      } else if (!await_output(deadline)) {
        return Transfer::timed_out;
      }
    }
    return Transfer::done;
  }

  bool await_input(Deadline deadline) override { return await(true, deadline); }

  bool await_output(Deadline deadline) override { return await(false, deadline); }

  bool has_hung_up() override {
    WSAPOLLFD watched{.fd = socket_, .events = POLLRDNORM, .revents = 0};
    if (WSAPoll(&watched, 1, 0) <= 0) return false;
    char next = 0;
    return (watched.revents & (POLLHUP | POLLERR)) != 0 || recv(socket_, &next, 1, MSG_PEEK) == 0;
  }

  void stop_reading() override { shutdown(socket_, SD_RECEIVE); }
  void stop_writing() override { shutdown(socket_, SD_SEND); }

 private:
  // Not WSAPoll, which before 2020 did not report a refused connection.
  bool await(bool input, Deadline deadline) const {
    for (;;) {
      fd_set wanted{1, {socket_}};
      fd_set failed = wanted;
      const auto left = static_cast<long>(std::min(deadline.left(), Millis(3'600'000)).count());
      const timeval timeout{left / 1000, left % 1000 * 1000};
      const int ready =
          input ? select(0, &wanted, nullptr, nullptr, &timeout) : select(0, nullptr, &wanted, &failed, &timeout);
      if (ready != 0) return ready > 0 && wanted.fd_count > 0;
      if (deadline.passed()) return false;
    }
  }

  SOCKET socket_;
};

Stream without_blocking(SOCKET socket) {
  if (socket == INVALID_SOCKET) return {};
  u_long on = 1;
  ioctlsocket(socket, FIONBIO, &on);
  return stream_of(std::make_shared<Socket>(socket));
}

}  // namespace

void start_sockets() {
  static WSADATA details;
  [[maybe_unused]] static const int once = WSAStartup(MAKEWORD(2, 2), &details);
}

NativeSocket native_socket(const Stream& socket) {
  const auto resource = resource_as<Socket>(socket);
  return resource ? resource->native() : INVALID_SOCKET;
}

SocketFailure last_socket_failure() {
  switch (WSAGetLastError()) {
    case WSAEWOULDBLOCK:
      return SocketFailure::under_way;
    case WSAEADDRNOTAVAIL:
      return SocketFailure::no_such_address;
    case WSAEMFILE:
    case WSAENOBUFS:
      return SocketFailure::too_many;
    default:
      return SocketFailure::other;
  }
}

Stream open_socket(int family) {
  return without_blocking(
      WSASocketW(family, SOCK_STREAM, 0, nullptr, 0, WSA_FLAG_OVERLAPPED | WSA_FLAG_NO_HANDLE_INHERIT));
}

Stream accept_on(const Stream& listener) { return without_blocking(accept(native_socket(listener), nullptr, nullptr)); }

// SO_REUSEADDR would here let two programs listen on one port.
void reserve_port(const Stream& listener) { turn_on(listener, SOL_SOCKET, SO_EXCLUSIVEADDRUSE); }

const Stream* await_client(std::span<const Stream> listeners) {
  fd_set ready{};
  for (const Stream& each : listeners) FD_SET(native_socket(each), &ready);
  if (select(0, &ready, nullptr, nullptr, nullptr) <= 0) return nullptr;
  for (const Stream& each : listeners) {
    if (FD_ISSET(native_socket(each), &ready)) return &each;
  }
  return nullptr;
}

}  // namespace handrail::os
