#include "api/address.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"
#include "policy/policy.hpp"

namespace handrail {
namespace {

bool looks_like_file(std::string_view path) {
  static constexpr auto endings =
      std::to_array<std::string_view>({".html", ".htm", ".xhtml", ".svg", ".pdf", ".txt", ".json", ".xml"});
  const std::string first = ascii_lower(path.substr(0, path.find('/')));
  if (first.empty() || first.starts_with('.') || first == "~" || contains(first, " ")) return true;
  if (first.size() < path.size()) return first.find_first_of(".:") == std::string::npos && first != "localhost";
  return std::ranges::any_of(endings, [&](std::string_view ending) { return first.ends_with(ending); });
}

// Development servers and devices seldom have certificates.
bool speaks_plain_http(std::string_view host) {
  if (host.ends_with(":443")) return false;
  const bool is_address = host.find_first_not_of("0123456789.") == std::string_view::npos;
  return is_address || contains(host, ":") || !contains(host, ".") || host.ends_with(".localhost") ||
         host.ends_with(".local");
}

std::string completed(std::string_view given, const std::string& folder, const Policy* policy) {
  given = trim(given);
  const std::string lower = ascii_lower(given);
  if (given.empty() || lower.starts_with("javascript:")) {
    throw Error(Code::invalid_args, fmt::format("{} is not an address", quote_brief(given)),
                "Pass a URL, a host or a file. To run a script, use `eval`.");
  }
  const std::size_t scheme_end = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz-+");
  const bool has_scheme =
      scheme_end != std::string::npos && scheme_end > 0 && lower.substr(scheme_end).starts_with("://");
  if (has_scheme || lower.starts_with("about:") || lower.starts_with("data:") || lower.starts_with("file:"))
    return std::string(given);
  const std::string whole = os::absolute_path(given, folder);
  if (policy != nullptr && os::names_machine(whole)) throw_if(policy->check_path(whole));
  if (os::exists(whole)) return os::file_url(whole);
  const std::string_view before_query = given.substr(0, given.find_first_of("?#"));
  const std::string path = os::absolute_path(before_query, folder);
  if (!before_query.empty() && os::exists(path))
    return os::file_url(path) + std::string(given.substr(before_query.size()));
  if (os::is_absolute(before_query) || looks_like_file(os::with_slashes(before_query))) {
    // A confined caller must not learn whether a file exists outside its folders.
    if (policy != nullptr) throw_if(policy->check_path(path));
    throw Error(Code::navigation_failed, fmt::format("There is no file {}", printable(path)),
                "Check the path. For a site, start with https://.");
  }
  return fmt::format("{}://{}", speaks_plain_http(before_query.substr(0, before_query.find('/'))) ? "http" : "https",
                     given);
}

}  // namespace

std::string url_for(std::string_view given, const std::string& folder, const Policy* policy) {
  std::string url = completed(given, folder, policy);
  // The address is not repeated, since a password may be what spoils it.
  if (ascii_lower(url).starts_with("http") && !parse_url(url))
    throw Error(Code::navigation_failed, "The address has no valid host and port",
                "Check it. In a password, write # as %23, / as %2F and ? as %3F.");
  if (policy != nullptr) throw_if(policy->check_url(url));
  return url;
}

}  // namespace handrail
