#include "commands/explore/urls.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "base/url.hpp"

namespace handrail::explore {

std::string tidy_url(std::string_view text) {
  const std::optional<Url> url = parse_url(text);
  if (!url || (!url->is_http() && url->scheme != "file")) return std::string(text.substr(0, text.find('#')));
  // An application's routes are pages of their own.
  const bool is_route = url->fragment.size() > 2 && (url->fragment[1] == '/' || url->fragment[1] == '!');
  return url->origin() + (url->path.empty() ? "/" : url->path) + url->query + (is_route ? url->fragment : "");
}

std::string key_of(std::string_view text) {
  std::optional<Url> url = parse_url(text);
  if (!url) return std::string(text);
  if (url->path.ends_with('/')) url->path.pop_back();
  std::vector<std::string_view> pairs = split(std::string_view(url->query).substr(url->query.empty() ? 0 : 1), '&');
  std::ranges::sort(pairs);
  return url->origin() + url->path + "?" + join(pairs, "&") + url->fragment;
}

std::string scope_of(std::string_view text) {
  const Url url = parse_url(text).value_or(Url());
  if (url.scheme == "file") return url.origin() + url.path.substr(0, url.path.rfind('/') + 1);
  return url.is_http() ? url.origin() + "/" : "";
}

bool names_download(std::string_view url) {
  constexpr std::string_view endings =
      " 7z apk avi bin bz2 csv deb dmg doc docx epub exe gif gz ico ics iso jar jpeg jpg mov mp3 mp4 msi odp ods odt "
      "ogg pdf pkg png ppt pptx rar rpm tar tgz wav webm webp whl xls xlsx xz zip zst ";
  const std::string path = parse_url(url).value_or(Url()).path;
  const std::string name = path.substr(path.rfind('/') + 1);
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

std::string after_host(std::string_view text) {
  const Url url = parse_url(text).value_or(Url());
  return percent_decoded(url.path + url.query + url.fragment);
}

}  // namespace handrail::explore
