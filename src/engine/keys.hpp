// Keys and chords, such as "Enter" and "Control+Shift+a".
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace handrail {

enum Modifier : std::uint8_t { alt_key = 1, control_key = 2, meta_key = 4, shift_key = 8 };

// In the order in which they go down.
constexpr auto modifier_keys = std::to_array<std::pair<unsigned, const char*>>(
    {{control_key, "Control"}, {alt_key, "Alt"}, {meta_key, "Meta"}, {shift_key, "Shift"}});

struct Chord {
  std::string key;  // One character, or a name from https://www.w3.org/TR/uievents-key/.
  unsigned modifiers = 0;

  bool operator==(const Chord&) const = default;
};

// Each fails with Code::invalid_args. Names are read without regard to case.
Chord parse_chord(std::string_view text);
unsigned parse_modifiers(std::string_view text);

// The keys that type `text`.
std::vector<Chord> keys_for(std::string_view text);

}  // namespace handrail
