#include "base/url.hpp"

#include <algorithm>
#include <boost/url/encode.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>
#include <charconv>

#include "base/text.hpp"

namespace handrail {
namespace {

// Browsers leave many characters unescaped that RFC 3986 forbids. So the parser gets a copy of the same length with
// a stand-in for each, and the parts are cut from the original.
std::string strict_copy(std::string text) {
  constexpr auto allowed = boost::urls::unreserved_chars + "!$&'()*+,;=:/?@";
  const std::size_t host_end = contains(text, "//") ? text.find_first_of("/?#", text.find("//") + 2) : 0;
  const std::size_t login_end = text.substr(0, host_end).rfind('@') + 1;
  const std::size_t fragment = text.find('#');
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_bracket = (text[at] == '[' || text[at] == ']') && at >= login_end && at < host_end;
    if ((!allowed(text[at]) && !is_bracket && at != fragment) || (text[at] == '@' && at + 1 < login_end))
      text[at] = '_';
  }
  return text;
}

}  // namespace

std::optional<Url> parse_url(std::string_view text) {
  // Browsers skip tabs and line ends, and read a backslash before the query as a slash.
  std::string given(text);
  std::erase_if(given, [](char c) { return c == '\t' || c == '\n' || c == '\r'; });
  std::replace(given.begin(), std::ranges::find_first_of(given, std::string_view("?#")), '\\', '/');
  const std::string strict = strict_copy(given);
  const auto view = boost::urls::parse_uri_reference(strict);
  if (!view || (!view->port().empty() && view->port_number() == 0)) return std::nullopt;
  // Boost 1.81 ends a bad authority early, and takes "//a:x" for the host a and the path "x".
  if (view->has_authority() && !view->encoded_path().empty() && !view->is_path_absolute()) return std::nullopt;
  const auto cut = [&](auto part, std::size_t before = 0) {
    return given.substr(static_cast<std::size_t>(part.data() - strict.data()) - before, part.size() + before);
  };
  return Url{.scheme = view->has_scheme() ? ascii_lower(cut(view->scheme())) : "",
             .userinfo = view->has_userinfo() ? cut(view->encoded_userinfo()) : "",
             .host = view->has_authority() ? ascii_lower(cut(view->encoded_host())) : "",
             .port = view->port_number(),
             .path = view->encoded_path().empty() ? "" : cut(view->encoded_path()),
             .query = view->has_query() ? cut(view->encoded_query(), 1) : "",
             .fragment = view->has_fragment() ? cut(view->encoded_fragment(), 1) : ""};
}

std::string Url::authority() const {
  return port == 0 || port == default_port() ? host : host + ":" + std::to_string(port);
}

std::string Url::parameter(std::string_view name) const {
  for (const std::string_view pair : split(std::string_view(query).substr(query.empty() ? 0 : 1), '&')) {
    if (pair.starts_with(name) && pair.substr(name.size()).starts_with('='))
      return percent_decoded(replaced(pair.substr(name.size() + 1), "+", " "));
  }
  return "";
}

std::string with_userinfo(std::string url, const std::string& userinfo) {
  return userinfo.empty() ? url : url.insert(url.find("//") + 2, userinfo + "@");
}

std::string percent_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = 0;
    const char* const digits = text.data() + at + 1;
    const bool is_escape =
        text[at] == '%' && at + 2 < text.size() && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    plain += is_escape ? static_cast<char>(byte) : text[at];
    if (is_escape) at += 2;
  }
  return plain;
}

std::string percent_encoded(std::string_view text, const char* kept) {
  return boost::urls::encode(text, boost::urls::unreserved_chars + kept);
}

}  // namespace handrail
