#include "policy/policy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <tuple>

#include "base/text.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"

namespace handrail {
namespace {

constexpr int max_port = 65535;

struct Authority {
  std::string host;
  int port = 0;  // -1 if it is not a port.
};

std::string scheme_of(std::string_view url) { return ascii_lower(url.substr(0, url.find(':'))); }

Authority split_authority(std::string_view text) {
  const std::size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  Authority authority{ascii_lower(text.substr(0, colon))};
  if (authority.host.ends_with('.')) authority.host.pop_back();
  if (colon == std::string_view::npos) return authority;
  const long long port = parse_integer(text.substr(colon + 1)).value_or(0);
  authority.port = port > 0 && port <= max_port ? static_cast<int>(port) : -1;
  return authority;
}

// As browsers read it: any slashes lead up to it, a backslash ends it, and what precedes the last @ is a login.
Authority authority_of(std::string_view url) {
  std::string_view rest = url.substr(url.find(':') + 1);
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of("/\\")));
  rest = rest.substr(0, rest.find_first_of("/\\?#"));
  return split_authority(rest.substr(rest.rfind('@') + 1));
}

// Empty for a file on another machine.
std::string path_of(std::string_view file_url) {
  const std::string address = replaced(file_url.substr(0, file_url.find_first_of("?#")), "\\", "/");
  std::string_view rest = std::string_view(address).substr(address.find(':') + 1);
  if (ascii_lower(rest).starts_with("//localhost/")) rest.remove_prefix(std::string_view("//localhost").size());
  if (rest.starts_with("//") && !rest.starts_with("///")) return "";
  return os::path_from_url(percent_decoded(rest));
}

bool is_inside(std::string_view path, std::string_view folder) {
  return !folder.empty() && path.starts_with(folder) &&
         (path.size() == folder.size() || folder.ends_with('/') || path[folder.size()] == '/');
}

std::optional<Error> objection_to_platform(bool is_allowed, bool has_hosts, std::string_view name,
                                           std::string_view option) {
  if (has_hosts) {
    return Error(
        Code::policy_denied,
        "A server with --allow-hosts does not reach the desktop or Android, whose applications can reach any host",
        "Use `open`.");
  }
  if (is_allowed) return std::nullopt;
  return Error(Code::policy_denied,
               fmt::format("This server does not reach {}: it was started without {}", name, option),
               fmt::format("Only the server's owner can allow that, with {}.", option));
}

}  // namespace

HostPattern::HostPattern(std::string_view given) {
  given = trim(given);
  auto [host, port] = contains(given, "://") ? authority_of(given) : split_authority(given);
  const std::string_view plain = std::string_view(host).substr(host.starts_with("*.") ? 2 : 0);
  const bool is_ipv6 =
      host.starts_with('[') && host.find_first_not_of("0123456789abcdef:", 1) == host.size() - 1 && host.ends_with(']');
  const bool is_name = !plain.empty() && !plain.starts_with('.') && !plain.ends_with('.') && !contains(plain, "..") &&
                       plain.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_") == std::string_view::npos;
  if ((!is_name && !is_ipv6) || port < 0) {
    throw Error(Code::invalid_args, fmt::format("{} is not a host", quote_brief(given)),
                "Write example.org, *.example.org, localhost:3000 or [::1]; other alphabets in their xn-- form.");
  }
  name = std::move(host);
  only_port = port;
}

bool HostPattern::matches(std::string_view host, int port) const {
  if (only_port != 0 && only_port != port) return false;
  return name.starts_with("*.") ? host.ends_with(std::string_view(name).substr(1)) : host == name;
}

std::string HostPattern::text() const { return only_port == 0 ? name : fmt::format("{}:{}", name, only_port); }

std::optional<Error> Policy::objection_to(unsigned permissions) const {
  constexpr auto by_owner = "Only the server's owner can do that, from the command line.";
  const auto rules = std::to_array<std::tuple<Permission, bool, const char*, const char*>>({
      {load_logins, read_only, "This server is read-only, and loads no other profile or state",
       "Open pages and read them instead. Only the server's owner can lift --read-only."},
      {write_files, read_only, "This server is read-only, and writes no files", "Leave out the file."},
      {run_program, true, "This server does not run a program that a client names, as a browser or in capabilities",
       "Pass chromium, chrome or firefox as the browser, and no capabilities."},
      {stop_daemon, confines(), "A confined server does not stop the daemon", by_owner},
      {stop_daemon, !own_session.empty(),
       "This server does not stop the daemon, which holds others' sessions too", by_owner},
      {attach_browser, confines(), "A confined server attaches to no other browser", by_owner},
      {export_logins, confines(), "A confined server does not give out the cookies of every site", by_owner},
  });
  for (const auto& [permission, is_withheld, message, suggestion] : rules) {
    if (is_withheld && (permissions & permission) != 0) return Error(Code::policy_denied, message, suggestion);
  }
  if ((permissions & use_android) != 0) return objection_to_android();
  return (permissions & use_apps) != 0 && objection_to_android() ? objection_to_desktop() : std::nullopt;
}

std::optional<Error> Policy::objection_to_path(const std::string& path) const {
  // To follow such a path's links, Windows would log in to whatever machine it names.
  const bool is_foreign = os::names_machine(path) && std::ranges::none_of(folders, [&](const std::string& folder) {
                            return is_inside(path, folder);
                          });
  const std::string real = is_foreign || contains(path, std::string_view("\0", 1)) ? "" : os::real_path(path);
  const std::string home = os::real_path(os::home_folder());
  const auto holds = [&](const std::string& folder) { return is_inside(real, folder); };
  const auto shows = [&](const std::string& folder) {
    return holds(folder) && !contains(real.substr(folder.size() - (folder.ends_with('/') ? 1 : 0)), "/.");
  };
  const bool is_own = holds(home + "/downloads") || holds(home + "/screenshots");
  if (!is_own && !holds(home + "/run") && std::ranges::any_of(folders, holds) && std::ranges::none_of(folders, shows)) {
    return Error(
        Code::policy_denied, fmt::format("{} is a dot-file, or is in such a folder", printable(abbreviate(path, 300))),
        "They hold secrets and settings. Only the server's owner can allow such a folder, with --allow-folders.");
  }
  // The daemon's own folder has every session's cookies.
  if (!holds(home + "/run") && (std::ranges::any_of(folders, holds) || is_own)) {
    return std::nullopt;
  }
  const std::string allowed =
      folders.empty() ? "" : fmt::format("Use a file in {}. ", printable(join(folders, " or ")));
  return Error(Code::policy_denied, fmt::format("{} is outside the allowed folders", printable(abbreviate(path, 300))),
               allowed + "Only the server's owner can allow more, with --allow-folders.");
}

bool Policy::reaches(std::string_view session) const { return own_session.empty() || is_inside(session, own_session); }

std::optional<Error> Policy::objection_to_desktop() const {
  return objection_to_platform(allows_desktop, !hosts.empty(), "the desktop", "--allow-desktop");
}

std::optional<Error> Policy::objection_to_android() const {
  return objection_to_platform(allows_android, !hosts.empty(), "Android", "--allow-android");
}

std::optional<Error> Policy::objection_to_host(std::string_view url) const {
  if (scheme_of(url) == "blob" || scheme_of(url) == "filesystem") url.remove_prefix(url.find(':') + 1);
  const std::string scheme = scheme_of(url);
  if (hosts.empty() || (scheme != "http" && scheme != "https")) return std::nullopt;
  const Authority where = authority_of(url);
  const int usual_port = scheme == "https" ? 443 : 80;
  const int port = where.port != 0 ? where.port : usual_port;
  if (std::ranges::any_of(hosts, [&](const HostPattern& each) { return each.matches(where.host, port); }))
    return std::nullopt;
  std::vector<std::string> names;
  std::ranges::transform(hosts, std::back_inserter(names), &HostPattern::text);
  return Error(
      Code::policy_denied,
      fmt::format("{}{} is not an allowed host", printable(abbreviate(where.host, 200)),
                  port == usual_port ? "" : fmt::format(":{}", port)),
      fmt::format("Stay on {}. Only the server's owner can allow more, with --allow-hosts.", join(names, ", ")));
}

std::optional<Error> Policy::objection_to_url(std::string_view url) const {
  const std::string scheme = scheme_of(url);
  if (scheme == "http" || scheme == "https") return objection_to_host(url);
  if (scheme == "file") {
    const std::string path = path_of(url);
    if (!path.empty()) return objection_to_path(path);
  }
  // A data: address can carry a script.
  if (url == "about:blank" || (scheme == "data" && !read_only)) return std::nullopt;
  return Error(Code::policy_denied, fmt::format("This server does not open {}", quote_brief(url, 60)),
               "Pass an http:// or https:// address, or a file in an allowed folder.");
}

}  // namespace handrail
