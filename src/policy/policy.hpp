// What a server's clients may reach. The command line has no policy: its user can already do all of this.
#pragma once

#include <optional>
#include <vector>

#include "base/error.hpp"

namespace handrail {

// `example.org`, `*.example.org` or `[::1]`, with or without a port.
struct HostPattern {
  // Fails with Code::invalid_args. A URL stands for its host and port.
  explicit HostPattern(std::string_view given);

  bool matches(std::string_view host, int port) const;
  std::string text() const;
  bool operator==(const HostPattern&) const = default;

  std::string name;
  int only_port = 0;
};

// What a command or an argument needs that a server may withhold.
enum Permission : std::uint8_t {
  write_files = 1 << 0,
  load_logins = 1 << 1,
  export_logins = 1 << 2,
  use_android = 1 << 3,
  use_apps = 1 << 4,  // The desktop's or, with an Android target, the device's.
  attach_browser = 1 << 5,
  run_program = 1 << 6,
  stop_daemon = 1 << 7,
};

struct Policy {
  std::vector<std::string> folders{};  // Real paths.
  std::vector<HostPattern> hosts{};    // None: any host.
  bool read_only = false;
  bool allows_desktop = false;
  bool allows_android = false;
  std::string server{};       // Distinguishes it from other servers.
  std::string own_session{};  // If set, clients reach only this session, and those named after it and a slash.

  // Whether more than files is restricted.
  bool confines() const { return read_only || !hosts.empty(); }

  bool reaches(std::string_view session) const;

  // Each gives an error with Code::policy_denied, or nothing.
  std::optional<Error> check_permissions(unsigned permissions) const;
  std::optional<Error> check_path(const std::string& path) const;
  std::optional<Error> check_url(std::string_view text) const;
  std::optional<Error> check_desktop() const;
  std::optional<Error> check_android() const;
  // Checks only the host: URLs that are not http or https pass.
  std::optional<Error> check_host(std::string_view text) const;

  bool operator==(const Policy&) const = default;
};

inline void throw_if(const std::optional<Error>& violation) {
  if (violation) throw Error(*violation);
}

}  // namespace handrail
