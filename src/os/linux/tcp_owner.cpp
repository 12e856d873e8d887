#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <cstring>
#include <fstream>
#include <optional>
#include <sstream>

#include "os/sockets.hpp"

namespace handrail::os {
namespace {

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

bool owns_far_end(Endpoint ours, Endpoint theirs) {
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
