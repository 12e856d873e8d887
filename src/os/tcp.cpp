#include "os/tcp.hpp"

#include <fmt/core.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstring>
#include <fstream>
#include <memory>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::os {
namespace {

struct Endpoint {
  union {
    sockaddr any;
    sockaddr_in four;
    sockaddr_in6 six{};
  };
  socklen_t size = sizeof six;

  bool is_six() const { return any.sa_family == AF_INET6; }
  in_port_t& port() { return is_six() ? six.sin6_port : four.sin_port; }
  bool is_loopback() const {
    return is_six() ? IN6_IS_ADDR_LOOPBACK(&six.sin6_addr) : ntohl(four.sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
  }
};

std::vector<Endpoint> endpoints_of(const std::string& host, bool looks_up = false) {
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
    endpoint.size = first->ai_addrlen;
    std::memcpy(&endpoint.six, first->ai_addr, endpoint.size);
  }
  return found;
}

void turn_on(const Stream& socket, int level, int option) {
  const int on = 1;
  setsockopt(socket.descriptor(), level, option, &on, sizeof on);
}

// As /proc/net/tcp writes it, or /proc/net/tcp6, where an IPv4 address is mapped.
std::string table_entry(Endpoint endpoint, bool in_six) {
  std::array<std::uint32_t, 4> words{0, 0, htonl(0xFFFF), endpoint.four.sin_addr.s_addr};
  if (endpoint.is_six()) std::memcpy(words.data(), &endpoint.six.sin6_addr, sizeof words);
  std::string text;
  for (const std::uint32_t word : std::span(words).last(in_six ? 4 : 1)) text += fmt::format("{:08X}", word);
  return fmt::format("{}:{:04X}", text, ntohs(endpoint.port()));
}

// Empty if the table has no such socket.
std::optional<uid_t> owner_in(std::istream& table, const std::string& ends) {
  for (std::string line; std::getline(table, line);) {
    const std::size_t at = line.find(ends);
    if (at == std::string::npos) continue;
    std::istringstream fields(line.substr(at + ends.size()));
    std::string skipped;
    uid_t user = 0;
    unsigned long inode = 0;
    fields >> skipped >> skipped >> skipped >> skipped >> user >> skipped >> inode;
    // A socket that its owner has closed is listed as root's.
    if (inode != 0) return user;
  }
  return std::nullopt;
}

}  // namespace

bool is_loopback(const std::string& host) { return std::ranges::all_of(endpoints_of(host), &Endpoint::is_loopback); }

Stream connect_tcp(const std::string& host, int port, Deadline deadline) {
  for (Endpoint endpoint : endpoints_of(host, true)) {
    endpoint.port() = htons(static_cast<in_port_t>(port));
    Stream socket(::socket(endpoint.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (connect(socket.descriptor(), &endpoint.any, endpoint.size) != 0 && errno != EINPROGRESS) continue;
    if (!socket.await_output(deadline) || getpeername(socket.descriptor(), &endpoint.any, &endpoint.size) != 0)
      continue;
    turn_on(socket, IPPROTO_TCP, TCP_NODELAY);
    return socket;
  }
  return {};
}

TcpListener::TcpListener(const std::string& host, int port) : port_(port) {
  for (Endpoint endpoint : endpoints_of(host)) {
    endpoint.port() = htons(static_cast<in_port_t>(port_));
    Stream socket(::socket(endpoint.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!socket.is_open()) continue;
    turn_on(socket, SOL_SOCKET, SO_REUSEADDR);
    if (bind(socket.descriptor(), &endpoint.any, endpoint.size) != 0 || listen(socket.descriptor(), SOMAXCONN) != 0) {
      if (errno == EADDRNOTAVAIL) continue;
      throw Error(Code::daemon_error,
                  fmt::format("Cannot listen on port {} of {}: {}", port_, printable(host), last_failure()),
                  "End the program that has it, or pass another --port.");
    }
    getsockname(socket.descriptor(), &endpoint.any, &endpoint.size);
    port_ = ntohs(endpoint.port());

    sockets_.push_back(std::move(socket));
  }
  if (sockets_.empty()) {
    throw Error(Code::invalid_args, fmt::format("{} is not an address of this machine", quote_brief(host)),
                "Pass localhost, one of its IP addresses, or 0.0.0.0 for all.");
  }
}

Stream TcpListener::accept() const {
  std::vector<pollfd> watched;
  watched.reserve(sockets_.size());
  for (const Stream& socket : sockets_) watched.push_back({.fd = socket.descriptor(), .events = POLLIN, .revents = 0});
  poll(watched.data(), watched.size(), -1);
  const auto ready = std::ranges::find_if(watched, [](const pollfd& each) { return each.revents != 0; });
  if (ready == watched.end()) return {};
  Stream connection(accept4(ready->fd, nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
  if (connection.is_open()) {
    turn_on(connection, IPPROTO_TCP, TCP_NODELAY);
  } else if (errno == EMFILE || errno == ENFILE) {
    Deadline(Millis(50)).await();
  }
  return connection;
}

bool is_own_user(const Stream& connection) {
  Endpoint ours;
  Endpoint theirs;
  if (getsockname(connection.descriptor(), &ours.any, &ours.size) != 0 ||
      getpeername(connection.descriptor(), &theirs.any, &theirs.size) != 0) {
    return false;
  }
  // The table is not read in one piece, and can skip a line while other sockets come and go.
  for (int attempt = 0; attempt < 3; ++attempt) {
    for (const bool in_six : {false, true}) {
      if (ours.is_six() && !in_six) continue;
      std::ifstream table(in_six ? "/proc/net/tcp6" : "/proc/net/tcp");
      if (!table && in_six == ours.is_six()) return true;
      const auto owner = owner_in(table, table_entry(theirs, in_six) + " " + table_entry(ours, in_six));
      if (owner) return *owner == geteuid() || *owner == 0;
    }
  }
  return false;
}

}  // namespace handrail::os
