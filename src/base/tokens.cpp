#include "base/tokens.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail {
namespace {

bool is_lower(char c) { return c >= 'a' && c <= 'z'; }
bool is_upper(char c) { return c >= 'A' && c <= 'Z'; }
bool is_mark(char c) { return c > ' ' && c <= '~' && !is_lower(c) && !is_upper(c) && !is_digit(c); }

template <typename Test>
std::string_view take_while(std::string_view& text, Test test) {
  const auto length = static_cast<std::size_t>(std::ranges::find_if_not(text, test) - text.begin());
  const std::string_view taken = text.substr(0, length);
  text.remove_prefix(length);
  return taken;
}

// Words are cheap when they can be pronounced; capitals and heaps of consonants split them.
double take_word(std::string_view& text) {
  const std::string_view start = text;
  const std::size_t capitals = take_while(text, is_upper).size();
  const std::size_t length = capitals + take_while(text, is_lower).size();
  double cost = 1 + 0.3 * static_cast<double>(length - std::min<std::size_t>(length, 4));
  if (capitals > 1) cost += 0.25 * static_cast<double>(capitals);
  int consonants = 0;
  for (const char c : start.substr(0, length)) {
    const char letter = static_cast<char>(c | 0x20);
    consonants = contains("aeiou", {&letter, 1}) ? 0 : consonants + 1;
    if (consonants > 2) cost += 0.3;
    if (contains("jqxzvw", {&letter, 1})) cost += 0.25;
  }
  return cost;
}

double character_cost(char32_t c) {
  if (c < 0x100) return 1.2;
  if ((c >= 0x391 && c <= 0x45F) || (c >= 0x5D0 && c <= 0x5EA) || (c >= 0x621 && c <= 0x652)) return 0.8;
  if (c < 0x800) return 2;
  if ((c >= 0x900 && c <= 0xE7F) || (c >= 0x2010 && c <= 0x2026) || (c >= 0x3000 && c <= 0x30FF)) return 1.25;
  if ((c >= 0x4E00 && c <= 0x9FFF) || (c >= 0xAC00 && c <= 0xD7A3)) return 1.9;
  return c < 0x10000 ? 2.7 : 3.6;
}

}  // namespace

double estimate_tokens(std::string_view text) {
  double cost = 0;
  while (!text.empty()) {
    const char c = text.front();
    if (is_lower(c) || is_upper(c)) {
      cost += take_word(text);
    } else if (is_digit(c)) {
      const std::size_t groups = (take_while(text, is_digit).size() + 2) / 3;
      cost += static_cast<double>(groups);
    } else if (c == ' ') {
      // One space goes with the word or mark after it, but never with a number.
      const auto spaces = static_cast<double>(take_while(text, [](char next) { return next == ' '; }).size());
      cost += (spaces > 1 ? 1 + spaces / 32 : 0) + (!text.empty() && is_digit(text.front()) ? 1 : 0);
    } else if (is_mark(c)) {
      cost += 0.35 + 0.55 * static_cast<double>(take_while(text, is_mark).size());
    } else {
      cost += c == '\n' ? 0.3 : 0;
      const char32_t character = take_character(text);
      if (character != '\n') cost += character_cost(character);
    }
  }
  return cost;
}

}  // namespace handrail
