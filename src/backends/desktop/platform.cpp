#include "backends/desktop/platform.hpp"

#include <fmt/core.h>

#include "base/text.hpp"

namespace handrail::desktop {

std::string window_id(Hash key, int pid) { return fmt::format("w-{:08x}", mix(key, static_cast<Hash>(pid)) >> 32U); }

std::string plain_name(std::string_view name) {
  std::string plain;
  while (!name.empty()) {
    const char32_t c = take_character(name);
    if (c != 0x200E && c != 0x200F && (c < 0x202A || c > 0x202E) && (c < 0x2066 || c > 0x2069))
      append_character(plain, c);
  }
  return plain;
}

void report_frozen(std::string_view app) {
  throw Error(Code::timeout, quote_brief(app) + " does not answer",
              "It is busy or frozen. Retry in a moment, or end it with `quit --force`.");
}

}  // namespace handrail::desktop
