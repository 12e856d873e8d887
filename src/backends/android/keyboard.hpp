// Keys as Android takes them.
#pragma once

#include <variant>

#include "backends/android/transport.hpp"
#include "engine/backend.hpp"

namespace handrail::android {

namespace key_codes {

constexpr int back = 4;
constexpr int backspace = 67;
constexpr int escape = 111;
constexpr int forward_delete = 112;
constexpr int end = 123;

}  // namespace key_codes

// Text to enter, or keys to press.
using Typing = std::variant<std::string, std::vector<Key>>;

// Fails with Code::action_not_supported for a key that Android lacks.
std::vector<Typing> typing_of(std::span<const Chord> chords);

// Whether Android's virtual keyboard has a key for each character.
bool is_typable(std::string_view text);

}  // namespace handrail::android
