#include "frontends/http/access.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/url.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace handrail::http {
namespace {

constexpr std::size_t min_token_bytes = 16;

bool is_loopback(const Url& url) {
  return url.userinfo.empty() && url.path.empty() &&
         (url.host == "localhost" || url.host == "[::1]" ||
          (url.host.starts_with("127.") && url.host.find_first_not_of("0123456789.") == std::string::npos));
}

// Another port of this machine is another origin: it is where the pages under test come from.
bool is_own_origin(std::string_view text, const Url& own) {
  const Url origin = parse_url(text).value_or(Url());
  return origin.scheme == "http" && origin.port == own.port &&
         (origin.host == own.host || (is_loopback(origin) && is_loopback(own)));
}

// Takes as long wherever the two differ.
bool is_same_secret(std::string_view given, std::string_view secret) {
  std::size_t difference = given.size() ^ secret.size();
  for (std::size_t at = 0; at < given.size(); ++at)
    difference |= static_cast<unsigned char>(given[at] ^ secret[at % secret.size()]);
  return difference == 0;
}

[[noreturn]] void forbid(const std::string& message, const std::string& suggestion) {
  throw Rejection(403, Code::policy_denied, message, suggestion);
}

}  // namespace

std::string token_of(const std::string& file) {
  const bool is_filed = !file.empty();
  const std::string given = is_filed ? decode_text_file(os::read_file(file)) : os::environment()["HANDRAIL_TOKEN"];
  const std::string_view token = trim(given);
  if (token.empty() && !is_filed) return "";
  if (token.size() < min_token_bytes || !std::ranges::all_of(token, [](char c) { return c > ' ' && c <= '~'; })) {
    throw Error(Code::invalid_args,
                fmt::format("The token in {} is not one word of at least {} ASCII characters",
                            is_filed ? printable(file) : "HANDRAIL_TOKEN", min_token_bytes),
                "Make one with `openssl rand -hex 24`.");
  }
  return std::string(token);
}

void Access::admit(Exchange& exchange, bool is_own_user) const {
  const std::string host = ascii_lower(exchange.header("host").value_or(""));
  const Url own = parse_url("http://" + host).value_or(Url());
  // On other interfaces the server cannot know its host names, and the token stops DNS rebinding.
  if (is_loopback_only && !is_loopback(own))
    forbid(fmt::format("The host {} is not this server", quote_brief(host)), "Use localhost or 127.0.0.1.");
  const std::optional<std::string> origin = exchange.header("origin");
  const std::string site = exchange.header("sec-fetch-site").value_or("none");
  if ((origin && !is_own_origin(*origin, own)) || (site != "none" && site != "same-origin"))
    forbid("Web pages of other origins may not use this server", "Call it from a program, without an Origin header.");
  if (token.empty()) {
    if (!is_own_user) forbid("This server belongs to another user", "Start your own, or have its owner set a token.");
    return;
  }
  const std::string credentials = exchange.header("authorization").value_or("");
  constexpr std::string_view scheme = "bearer ";
  if (!ascii_lower(credentials).starts_with(scheme) ||
      !is_same_secret(trim(std::string_view(credentials).substr(scheme.size())), token)) {
    exchange.add_header("WWW-Authenticate", "Bearer");
    throw Rejection(401, Code::policy_denied, "The token is missing or wrong", "Send `Authorization: Bearer TOKEN`.");
  }
}

}  // namespace handrail::http
