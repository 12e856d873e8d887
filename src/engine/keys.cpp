#include "engine/keys.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail {
namespace {

// Each key's name, then its aliases.
constexpr auto named_keys = std::to_array<std::string_view>({
    "Enter return",
    "Tab",
    "Escape esc",
    "Backspace",
    "Delete del",
    "Insert ins",
    "Home",
    "End",
    "PageUp pgup",
    "PageDown pgdn",
    "ArrowUp up",
    "ArrowDown down",
    "ArrowLeft left",
    "ArrowRight right",
    "ContextMenu",
    "CapsLock",
    "Alt option",
    "Control ctrl",
    "Meta cmd command super win",
    "Shift",
    "GoBack back",
    "AppSwitch recents",
});

std::string key_named(std::string_view text) {
  const std::string lower = ascii_lower(text);
  if (lower == "space") return " ";
  if (lower == "plus") return "+";
  for (const std::string_view entry : named_keys) {
    const auto names = split(entry, ' ');
    for (const std::string_view name : names) {
      if (ascii_lower(name) == lower) return std::string(names.front());
    }
  }
  const auto number = lower.starts_with('f') ? parse_integer(std::string_view(lower).substr(1)) : std::nullopt;
  return number && *number >= 1 && *number <= 24 ? fmt::format("F{}", *number) : "";
}

}  // namespace

unsigned parse_modifiers(std::string_view text) {
  unsigned modifiers = 0;
  if (text.empty()) return modifiers;
  for (const std::string_view part : split(text, contains(text, ",") ? ',' : '+')) {
    const std::string key = key_named(trim(part));
    const unsigned modifier = (key == "Alt" ? alt_key : 0) | (key == "Control" ? control_key : 0) |
                              (key == "Meta" ? meta_key : 0) | (key == "Shift" ? shift_key : 0);
    if (modifier == 0) {
      throw Error(Code::invalid_args, fmt::format("{} is not a modifier", quote_brief(part)),
                  "Use Control, Shift, Alt or Meta, joined by +.");
    }
    modifiers |= modifier;
  }
  return modifiers;
}

Chord parse_chord(std::string_view text) {
  // The last character may itself be a plus.
  const std::size_t plus = text.size() < 2 ? std::string_view::npos : text.rfind('+', text.size() - 2);
  const bool has_modifiers = plus != std::string_view::npos;
  const std::string_view key = has_modifiers ? text.substr(plus + 1) : text;
  Chord chord{.key = key_named(trim(key)), .modifiers = has_modifiers ? parse_modifiers(text.substr(0, plus)) : 0};
  if (const auto typed = keys_for(key); chord.key.empty() && typed.size() == 1) {
    // People write Control+A for the key that is marked A, and mean no Shift.
    const bool is_shortcut = (chord.modifiers & ~unsigned{shift_key}) != 0;
    chord.key = is_shortcut && key.size() == 1 ? ascii_lower(key) : typed.front().key;
  }
  if (chord.key.empty()) {
    throw Error(Code::invalid_args, fmt::format("{} is not a key", quote_brief(key)),
                "Name one key, such as Enter, Escape, ArrowDown, F5, a or Control+a. For text, use `type` or `fill`.");
  }
  return chord;
}

std::vector<Chord> keys_for(std::string_view text) {
  std::vector<Chord> keys;
  while (!text.empty()) {
    if (text.starts_with("\r\n")) text.remove_prefix(1);
    const char32_t character = take_character(text);
    std::string& key = keys.emplace_back().key;
    if (character == '\n' || character == '\r') {
      key = "Enter";
    } else if (character == '\t') {
      key = "Tab";
    } else {
      append_character(key, character);
    }
  }
  return keys;
}

}  // namespace handrail
