#include "backends/android/keyboard.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::android {
namespace {

using Named = std::pair<std::string_view, int>;
constexpr auto named_keys = std::to_array<Named>({
    {"Enter", 66},
    {"Tab", 61},
    {"Escape", key_codes::escape},
    {"Backspace", key_codes::backspace},
    {"Delete", key_codes::forward_delete},
    {"Insert", 124},
    {"Home", 3},
    {"End", key_codes::end},
    {"PageUp", 92},
    {"PageDown", 93},
    {"ArrowUp", 19},
    {"ArrowDown", 20},
    {"ArrowLeft", 21},
    {"ArrowRight", 22},
    {"ContextMenu", 82},
    {"CapsLock", 115},
    {"Alt", 57},
    {"Control", 113},
    {"Meta", 117},
    {"Shift", 59},
    {"GoBack", key_codes::back},
    {"AppSwitch", 187},
    {" ", 62},
});
constexpr int line_start = 122;
constexpr int digit_zero = 7;
constexpr int letter_a = 29;
constexpr int function_one = 131;

// Each is the modifier together with its left key.
constexpr auto meta_states = std::to_array<std::pair<unsigned, int>>(
    {{shift_key, 0x41}, {alt_key, 0x12}, {control_key, 0x3000}, {meta_key, 0x30000}});

int code_of(const Chord& chord) {
  const std::string& key = chord.key;
  if (key == "Home" && chord.modifiers != 0) return line_start;
  if (const auto* const named = std::ranges::find(named_keys, key, &Named::first); named != named_keys.end())
    return named->second;
  const char letter = key.size() == 1 ? ascii_lower(key)[0] : '\0';
  if (is_digit(letter)) return digit_zero + letter - '0';
  if (letter >= 'a' && letter <= 'z') return letter_a + letter - 'a';
  const long long number = key.starts_with('F') ? parse_integer(key.substr(1)).value_or(0) : 0;
  if (number >= 1 && number <= 12) return function_one + static_cast<int>(number) - 1;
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
