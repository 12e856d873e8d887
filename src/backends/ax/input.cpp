#include "backends/ax/input.hpp"

#include <algorithm>
#include <array>

#include "backends/ax/object.hpp"
#include "backends/key_codes.hpp"
#include "base/text.hpp"

namespace handrail::ax {
namespace {

constexpr std::uint32_t hardware_tap = 0;
constexpr std::uint32_t mouse_moved = 5;
constexpr std::uint32_t left_dragged = 6;
constexpr std::uint32_t click_state_field = 1;
constexpr std::uint32_t in_pixels = 0;
// The keys with characters on them have the numbers up to this.
constexpr std::uint16_t last_character_key = 0x32;
// What is on each of them on a US keyboard, where that is a letter.
constexpr std::string_view us_letters = "asdfhgzxcv bqweryt             ou ip lj k    nm";

struct Stroke {
  std::uint16_t code = 0;
  unsigned modifiers = 0;
  std::u16string text{};
};

struct ModifierKey {
  Modifier modifier;
  std::uint16_t code;
  std::uint64_t flag;
};
constexpr auto modifier_keys = std::to_array<ModifierKey>(
    {{shift_key, 0x38, 0x20000}, {control_key, 0x3B, 0x40000}, {alt_key, 0x3A, 0x80000}, {meta_key, 0x37, 0x100000}});

// What a real keyboard adds to these keys, and system shortcuts insist on.
std::uint64_t own_flags(std::uint16_t code) {
  constexpr std::uint64_t function = 0x800000;
  constexpr std::uint64_t number_pad = 0x200000;
  if (code >= 0x7B && code <= 0x7E) return function | number_pad;
  return code >= 0x40 && code != 0x6E ? function : 0;
}

void post(const Object& event, unsigned modifiers, std::uint64_t flags = 0) {
  if (!event)
    throw Error(Code::action_failed, "macOS made no input event",
                "Run handrail in a session that is logged in at the screen.");
  for (const ModifierKey& key : modifier_keys) flags |= (modifiers & key.modifier) != 0 ? key.flag : 0;
  // Set even when empty, or the event would take the modifiers held on the real keyboard.
  event.system().CGEventSetFlags(event.ref(), flags);
  event.system().CGEventPost(hardware_tap, event.ref());
}

Object key_event(const System& system, std::uint16_t code, bool is_down) {
  return Object::adopt(system, system.CGEventCreateKeyboardEvent(nullptr, code, is_down));
}

// A flag with no release of its key would stay down for the whole system.
void post_modifiers(const System& system, unsigned modifiers, bool is_down) {
  unsigned held = is_down ? 0 : modifiers;
  for (const ModifierKey& key : modifier_keys) {
    if ((modifiers & key.modifier) != 0) post(key_event(system, key.code, is_down), held ^= key.modifier);
  }
}

// By the present layout: where a US keyboard has A, a French one has Q, and Command+Q quits.
std::uint16_t key_with(const System& system, std::string_view key) {
  std::string_view rest = key;
  const char32_t wanted = take_character(rest);
  bool is_latin = false;
  for (std::uint16_t code = 0; code <= last_character_key; ++code) {
    char16_t unit = 0;
    std::size_t length = 0;
    if (const Object event = key_event(system, code, true))
      system.CGEventKeyboardGetUnicodeString(event.ref(), 1, &length, &unit);
    if (length == 1 && unit == wanted) return code;
    is_latin = is_latin || (length == 1 && unit >= 'a' && unit <= 'z');
  }
  // Layouts in other scripts keep the US letters for shortcuts.
  if (const std::size_t place = us_letters.find(key); !is_latin && place != std::string_view::npos)
    return static_cast<std::uint16_t>(place);
  throw Error(Code::action_failed, "The keyboard's layout has no key " + quote(key),
              "Name the key as it is without Shift, or use the menu.");
}

Stroke stroke_of(const System& system, const Chord& chord) {
  if (const std::optional<KeyCodes> named = named_key(chord.key)) {
    if (named->mac == 0) reject_key("A Mac", chord.key);
    return {named->mac, chord.modifiers};
  }
  if (chord.modifiers != 0) return {key_with(system, ascii_lower(chord.key)), chord.modifiers};
  return {0, 0, to_utf16(chord.key)};
}

Object mouse_event(const System& system, std::uint32_t type, Point at, std::uint32_t button) {
  return Object::adopt(system, system.CGEventCreateMouseEvent(
                                   nullptr, type, {static_cast<double>(at.x), static_cast<double>(at.y)}, button));
}

}  // namespace

void post_keys(const System& system, const std::vector<Chord>& keys) {
  // None is sent unless all can be.
  std::vector<Stroke> strokes;
  strokes.reserve(keys.size());
  for (const Chord& chord : keys) strokes.push_back(stroke_of(system, chord));
  for (const auto& [code, modifiers, text] : strokes) {
    const auto alone = std::ranges::find(modifier_keys, code, &ModifierKey::code);
    const unsigned held = modifiers | (alone != modifier_keys.end() ? unsigned{alone->modifier} : 0U);
    post_modifiers(system, held, true);
    for (const bool is_down : {true, false}) {
      if (alone != modifier_keys.end()) break;
      const Object event = key_event(system, code, is_down);
      if (event && !text.empty()) system.CGEventKeyboardSetUnicodeString(event.ref(), text.size(), text.data());
      post(event, modifiers, own_flags(code));
    }
    post_modifiers(system, held, false);
  }
}

void post_pointer(const System& system, const PointerEvent& pointer) {
  const auto& [phase, at, click, is_drag] = pointer;
  if (phase == PointerEvent::Phase::move)
    return post(mouse_event(system, is_drag ? left_dragged : mouse_moved, at, 0), 0);
  const bool is_down = phase == PointerEvent::Phase::down;
  // For left, middle and right: the event type of the press (the release is the next), and the button's number.
  constexpr std::array<std::pair<std::uint32_t, std::uint32_t>, 3> buttons{{{1, 0}, {25, 2}, {3, 1}}};
  const auto [type, number] = buttons[static_cast<std::size_t>(click.button)];
  const Object event = mouse_event(system, type + (is_down ? 0 : 1), at, number);
  if (event) system.CGEventSetIntegerValueField(event.ref(), click_state_field, click.count);
  if (is_down) post_modifiers(system, click.modifiers, true);
  post(event, click.modifiers);
  if (!is_down) post_modifiers(system, click.modifiers, false);
}

void post_wheel(const System& system, Point at, bool vertical, int pixels) {
  post_pointer(system, {.at = at});
  post(Object::adopt(system, system.CGEventCreateScrollWheelEvent2(nullptr, in_pixels, 2, vertical ? -pixels : 0,
                                                                   vertical ? 0 : -pixels, 0)),
       0);
}

}  // namespace handrail::ax
