// The named keys of engine/keys.hpp, with each platform's code for them.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace handrail {

// 0 where a platform has no such key.
struct KeyCodes {
  std::string_view name;
  std::uint16_t windows;  // A virtual-key code, which pages read as `keyCode`.
  char32_t webdriver;     // https://w3c.github.io/webdriver/#keyboard-actions
  std::uint32_t x11;      // A keysym.
  std::uint16_t mac;
  int android;
};

// Empty for a character other than the space.
std::optional<KeyCodes> named_key(std::string_view name);
// Fails with Code::action_not_supported.
[[noreturn]] void reject_key(std::string_view platform, std::string_view name);

}  // namespace handrail
