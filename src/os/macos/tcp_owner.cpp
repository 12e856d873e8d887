// No table names the owners of sockets, so this looks through those of the user's own processes.
#include <libproc.h>
#include <unistd.h>

#include <cstring>
#include <vector>

#include "os/sockets.hpp"

namespace handrail::os {
namespace {

// `list` fills a buffer and returns the bytes used, or without one the bytes needed.
template <typename Entry, typename List>
std::vector<Entry> listed(List list) {
  constexpr std::size_t newcomers = 64;
  const auto count = [](int bytes) { return static_cast<std::size_t>(std::max(bytes, 0)) / sizeof(Entry); };
  std::vector<Entry> entries(count(list(nullptr, 0)) + newcomers);
  entries.resize(count(list(entries.data(), static_cast<int>(entries.size() * sizeof(Entry)))));
  return entries;
}

template <typename Address>
bool is_at(Endpoint endpoint, const Address& address, int port) {
  if (endpoint.port() != static_cast<std::uint16_t>(port)) return false;
  return endpoint.is_six() ? std::memcmp(&address.ina_6, &endpoint.six.sin6_addr, sizeof(in6_addr)) == 0
                           : address.ina_46.i46a_addr4.s_addr == endpoint.four.sin_addr.s_addr;
}

}  // namespace

bool owns_far_end(Endpoint ours, Endpoint theirs) {
  const auto processes =
      listed<pid_t>([](void* into, int bytes) { return proc_listpids(PROC_UID_ONLY, geteuid(), into, bytes); });
  for (const pid_t process : processes) {
    const auto list = [&](void* into, int bytes) { return proc_pidinfo(process, PROC_PIDLISTFDS, 0, into, bytes); };
    for (const proc_fdinfo& file : listed<proc_fdinfo>(list)) {
      socket_fdinfo socket{};
      if (file.proc_fdtype != PROX_FDTYPE_SOCKET ||
          proc_pidfdinfo(process, file.proc_fd, PROC_PIDFDSOCKETINFO, &socket, sizeof socket) <= 0 ||
          socket.psi.soi_kind != SOCKINFO_TCP) {
        continue;
      }
      const in_sockinfo& ends = socket.psi.soi_proto.pri_tcp.tcpsi_ini;
      if (is_at(theirs, ends.insi_laddr, ends.insi_lport) && is_at(ours, ends.insi_faddr, ends.insi_fport)) return true;
    }
  }
  return false;
}

}  // namespace handrail::os
