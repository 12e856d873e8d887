#include "os/sockets.hpp"
// After the sockets' headers, which it needs.
#include <iphlpapi.h>

#include <cstring>
#include <vector>

#include "os/windows/user.hpp"

namespace handrail::os {
namespace {

// Whether the connection that `is_wanted` picks from the system's table was made by a process of this user.
template <typename Table, typename Test>
bool is_own(ULONG family, Test is_wanted) {
  std::vector<char> bytes;
  DWORD size = sizeof(Table);
  DWORD result = ERROR_INSUFFICIENT_BUFFER;
  while (result == ERROR_INSUFFICIENT_BUFFER) {
    bytes.resize(size);
    result = GetExtendedTcpTable(bytes.data(), &size, FALSE, family, TCP_TABLE_OWNER_PID_ALL, 0);
  }
  if (result != NO_ERROR) return false;
  const auto* const table = reinterpret_cast<const Table*>(bytes.data());
  for (const auto& row : std::span(&table->table[0], table->dwNumEntries)) {
    if (is_wanted(row)) return runs_as_this_user(row.dwOwningPid);
  }
  return false;
}

}  // namespace

bool owns_far_end(Endpoint ours, Endpoint theirs) {
  const auto has_ends = [&](const auto& row) {
    return static_cast<std::uint16_t>(row.dwLocalPort) == theirs.port() &&
           static_cast<std::uint16_t>(row.dwRemotePort) == ours.port();
  };
  if (ours.is_six()) {
    return is_own<MIB_TCP6TABLE_OWNER_PID>(AF_INET6, [&](const MIB_TCP6ROW_OWNER_PID& row) {
      return has_ends(row) && std::memcmp(row.ucLocalAddr, &theirs.six.sin6_addr, sizeof row.ucLocalAddr) == 0 &&
             std::memcmp(row.ucRemoteAddr, &ours.six.sin6_addr, sizeof row.ucRemoteAddr) == 0;
    });
  }
  return is_own<MIB_TCPTABLE_OWNER_PID>(AF_INET, [&](const MIB_TCPROW_OWNER_PID& row) {
    return has_ends(row) && row.dwLocalAddr == theirs.four.sin_addr.s_addr &&
           row.dwRemoteAddr == ours.four.sin_addr.s_addr;
  });
}

}  // namespace handrail::os
