#include "backends/web/secrets.hpp"

#include <algorithm>
#include <charconv>

namespace handrail::web {
namespace {

std::string form_decoded(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    unsigned char byte = text[at] == '+' ? ' ' : text[at];
    if (byte == '%' && at + 2 < text.size()) {
      std::from_chars(text.data() + at + 1, text.data() + at + 3, byte, 16);
      at += 2;
    }
    plain += static_cast<char>(byte);
  }
  return plain;
}

}  // namespace

std::string Secrets::mask(std::string_view text) const {
  std::string masked;
  for (std::size_t equals = text.find('='); !known_.empty() && equals != std::string_view::npos;
       equals = text.find('=')) {
    const std::size_t end = std::min(text.find_first_of("&# ", equals), text.size());
    const std::string_view value = text.substr(equals + 1, end - equals - 1);
    masked += text.substr(0, equals + 1);
    masked += !value.empty() && known_.contains(hash_of(form_decoded(value))) ? "••••" : value;
    text.remove_prefix(end);
  }
  return masked += text;
}

}  // namespace handrail::web
