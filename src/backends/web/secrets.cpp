#include "backends/web/secrets.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::web {

std::string Secrets::mask(std::string_view text) const {
  std::string masked;
  for (std::size_t equals = text.find('='); !known_.empty() && equals != std::string_view::npos;
       equals = text.find('=')) {
    const std::size_t end = std::min(text.find_first_of("&# ", equals), text.size());
    const std::string_view value = text.substr(equals + 1, end - equals - 1);
    masked += text.substr(0, equals + 1);
    masked += !value.empty() && known_.contains(hash_of(percent_decoded(replaced(value, "+", " ")))) ? "••••" : value;
    text.remove_prefix(end);
  }
  return masked += text;
}

}  // namespace handrail::web
