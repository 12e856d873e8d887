#include "commands/explore/urls.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace handrail::explore {
namespace {

constexpr std::size_t none = std::string_view::npos;

std::size_t host_start(std::string_view url) { return std::min(url.find("://"), url.size() - 3) + 3; }
std::size_t host_end(std::string_view url) { return std::min(url.find_first_of("/?#", host_start(url)), url.size()); }
std::string_view before_query(std::string_view url) { return url.substr(0, url.find_first_of("?#")); }

}  // namespace

std::string_view credentials_in(std::string_view url) {
  if (!contains(url, "://")) return {};
  const std::string_view authority = url.substr(host_start(url), host_end(url) - host_start(url));
  return authority.substr(0, authority.rfind('@') + 1);
}

std::string tidy_url(std::string_view url) {
  // An application's routes are pages of their own.
  if (const std::size_t at = url.find('#'); at != none) {
    const std::string_view fragment = url.substr(at);
    if (fragment.size() < 3 || (fragment[1] != '/' && fragment[1] != '!')) url = url.substr(0, at);
  }
  if (!contains(before_query(url), "://")) return std::string(url);
  const std::string scheme = ascii_lower(url.substr(0, host_start(url)));
  const std::size_t start = host_start(url) + credentials_in(url).size();
  std::string host = ascii_lower(url.substr(start, host_end(url) - start));
  if (host.ends_with(scheme == "https://" ? ":443" : ":80")) host.resize(host.rfind(':'));
  const std::string_view rest = url.substr(host_end(url));
  return scheme + host + (rest.starts_with('/') ? "" : "/") + std::string(rest);
}

std::string key_of(std::string_view url) {
  std::string_view path = before_query(url);
  const std::string_view route = url.substr(std::min(url.find('#'), url.size()));
  const std::string_view query = url.substr(path.size(), url.size() - path.size() - route.size());
  if (path.ends_with('/')) path.remove_suffix(1);
  std::string key(path);
  if (query.size() > 1) {
    std::vector<std::string_view> pairs = split(query.substr(1), '&');
    std::ranges::sort(pairs);
    key += "?" + join(std::vector<std::string>(pairs.begin(), pairs.end()), "&");
  }
  return key.append(route);
}

std::string scope_of(std::string_view url) {
  if (url.starts_with("file://")) return std::string(url.substr(0, before_query(url).rfind('/') + 1));
  if (!url.starts_with("http://") && !url.starts_with("https://")) return "";
  return std::string(url.substr(0, host_end(url))) + "/";
}

bool names_download(std::string_view url) {
  constexpr std::string_view endings =
      " 7z apk avi bin bz2 csv deb dmg doc docx epub exe gif gz ico ics iso jar jpeg jpg mov mp3 mp4 msi odp ods odt "
      "ogg pdf pkg png ppt pptx rar rpm tar tgz wav webm webp whl xls xlsx xz zip zst ";
  const std::string_view name = before_query(url).substr(before_query(url).rfind('/') + 1);
  return contains(name, ".") && contains(endings, " " + ascii_lower(name.substr(name.rfind('.') + 1)) + " ");
}

bool names_logout(std::string_view words) {
  const std::string joined = letters_and_digits(comparable(words));
  return std::ranges::any_of(std::array{"logout", "signout", "logoff", "signoff", "abmelden", "déconne", "deconne",
                                        "cerrarsesi", "endsession"},
                             [&](const char* word) { return contains(joined, word); });
}

bool names_change(std::string_view words) {
  std::string spaced = " " + comparable(words) + " ";
  std::ranges::replace_if(spaced, [](unsigned char c) { return c < 0x80 && !is_letter(c); }, ' ');
  constexpr std::string_view verbs =
      "delete del remove destroy trash purge erase wipe clear reset revoke cancel unsubscribe deactivate disable "
      "unfollow leave ban block archive approve reject accept decline confirm toggle löschen supprimer eliminar borrar "
      "nonce wpnonce csrf xsrf sesskey token";
  return std::ranges::any_of(split(verbs, ' '),
                             [&](std::string_view verb) { return contains(spaced, " " + std::string(verb) + " "); });
}

std::string_view after_host(std::string_view url) { return url.substr(host_end(url)); }

}  // namespace handrail::explore
