#include "backends/web/secrets.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/url.hpp"

namespace handrail::web {

namespace {

constexpr std::size_t min_telling_bytes = 3;

// A page that is not UTF-8 sends other bytes for the rest, or writes it as &#233;.
std::string ascii_part(std::string_view text) {
  std::string part;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("&#") && contains(text.substr(at), ";")) {
      at = text.find(';', at);
    } else if (static_cast<unsigned char>(text[at]) < 0x80) {
      part += text[at];
    }
  }
  return part;
}

}  // namespace

void Secrets::remember(std::string_view secret) {
  known_.insert(hash_of(secret));
  if (const std::string part = ascii_part(secret); part.size() >= min_telling_bytes) known_.insert(hash_of(part));
}

std::string Secrets::mask(std::string_view text) const {
  std::string masked;
  for (std::size_t equals = text.find('='); !known_.empty() && equals != std::string_view::npos;
       equals = text.find('=')) {
    const std::size_t end = std::min(text.find_first_of("&# ", equals), text.size());
    const std::string_view value = text.substr(equals + 1, end - equals - 1);
    masked += text.substr(0, equals + 1);
    const std::string plain = percent_decoded(replaced(value, "+", " "));
    masked += !value.empty() && (known_.contains(hash_of(plain)) || known_.contains(hash_of(ascii_part(plain))))
                  ? "••••"
                  : value;
    text.remove_prefix(end);
  }
  masked += text;
  const std::string whole = masked;
  const std::vector<UrlSecret> secrets = secrets_in_urls(whole);
  for (auto secret = secrets.rbegin(); secret != secrets.rend(); ++secret)
    masked.replace(static_cast<std::size_t>(secret->value.data() - whole.data()), secret->value.size(), "••••");
  return masked;
}

}  // namespace handrail::web
