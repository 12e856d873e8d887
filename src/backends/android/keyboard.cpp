#include "backends/android/keyboard.hpp"

#include <algorithm>
#include <array>

#include "backends/key_codes.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::android {
namespace {

constexpr int line_start = 122;
constexpr int digit_zero = 7;
constexpr int letter_a = 29;

// Each is the modifier together with its left key.
constexpr auto meta_states = std::to_array<std::pair<unsigned, int>>(
    {{shift_key, 0x41}, {alt_key, 0x12}, {control_key, 0x3000}, {meta_key, 0x30000}});

int code_of(const Chord& chord) {
  const std::string& key = chord.key;
  if (key == "Home" && chord.modifiers != 0) return line_start;
  if (const std::optional<KeyCodes> named = named_key(key); named && named->android != 0) return named->android;
  const char letter = key.size() == 1 ? ascii_lower(key)[0] : '\0';
  if (is_digit(letter)) return digit_zero + letter - '0';
  if (letter >= 'a' && letter <= 'z') return letter_a + letter - 'a';
  throw Error(Code::action_not_supported, fmt::format("Android has no key {} to press like that", quote(key)),
              "Use a letter, a digit, F1 to F12, or a named key such as Enter or Back.");
}

template <class Kind>
Kind& last_of_kind(std::vector<Typing>& all) {
  if (all.empty() || !std::holds_alternative<Kind>(all.back())) all.emplace_back(Kind());
  return std::get<Kind>(all.back());
}

}  // namespace

std::vector<Typing> typing_of(std::span<const Chord> chords) {
  std::vector<Typing> all;
  for (const Chord& chord : chords) {
    std::string_view rest = chord.key;
    take_character(rest);
    if (rest.empty() && chord.modifiers == 0) {
      last_of_kind<std::string>(all) += chord.key;
      continue;
    }
    Key key{code_of(chord)};
    for (const auto& [modifier, state] : meta_states) key.meta |= (chord.modifiers & modifier) != 0 ? state : 0;
    last_of_kind<std::vector<Key>>(all).push_back(key);
  }
  return all;
}

bool is_typable(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

}  // namespace handrail::android
