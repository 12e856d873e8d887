#include "backends/uia/input.hpp"

#include <algorithm>
#include <array>

#include "backends/key_codes.hpp"
#include "base/text.hpp"

namespace handrail::uia {
namespace {

using os::win32::Input;
using os::win32::System;
namespace input = os::win32::input;

constexpr int wheel_notch = 120;
// Windows 11's Notepad repeats the latest character for every queued key.
constexpr Millis key_pause{25};

struct Key {
  std::uint16_t code = 0;
  bool is_extended = false;  // Without that, it is the one on the number pad.
};

std::optional<Key> key_named(std::string_view name) {
  const std::optional<KeyCodes> named = named_key(name);
  if (named && named->windows == 0) reject_key("Windows", name);
  return named ? std::optional(Key{named->windows, named->windows >= 0x21 && named->windows <= 0x5D}) : std::nullopt;
}

Input stroke(const Key& key, bool is_down) {
  return {.is_key = true,
          .flags = (key.is_extended ? input::key_extended : 0U) | (is_down ? 0U : input::key_up),
          .virtual_key = key.code};
}

void add_modifiers(std::vector<Input>& inputs, unsigned modifiers, bool is_down) {
  for (const auto& [modifier, name] : modifier_keys) {
    if ((modifiers & modifier) != 0) inputs.push_back(stroke(key_named(name).value_or(Key()), is_down));
  }
}

void add_character(std::vector<Input>& inputs, std::string_view character) {
  for (const std::uint32_t release : {0U, input::key_up}) {
    for (const char16_t unit : to_utf16(character))
      inputs.push_back(
          {.is_key = true, .flags = input::key_unicode | release, .unit = static_cast<std::uint16_t>(unit)});
  }
}

void add_chord(std::vector<Input>& inputs, System& system, const Chord& chord) {
  std::optional<Key> key = key_named(chord.key);
  unsigned modifiers = chord.modifiers;
  if (!key) {
    std::string_view text = chord.key;
    const char32_t character = take_character(text);
    // Text does not depend on the layout or on Caps Lock. A shortcut needs the key itself.
    if (modifiers == 0) return add_character(inputs, chord.key);
    const int scan = character < 0x10000 ? system.key_of(static_cast<char16_t>(character)) : -1;
    if (scan == -1)
      throw Error(Code::action_failed, "The keyboard's layout has no key " + quote(chord.key),
                  "Use another shortcut, or the menu.");
    key = Key{static_cast<std::uint16_t>(scan & 0xFF)};
    modifiers |= ((scan & 0x100) != 0 ? unsigned{shift_key} : 0U) | ((scan & 0x200) != 0 ? unsigned{control_key} : 0U) |
                 ((scan & 0x400) != 0 ? unsigned{alt_key} : 0U);
  }
  add_modifiers(inputs, modifiers, true);
  inputs.insert(inputs.end(), {stroke(*key, true), stroke(*key, false)});
  add_modifiers(inputs, modifiers, false);
}

Input pointer_at(System& system, Point point, std::uint32_t flags = 0) {
  const os::win32::Edges screens = system.all_screens();
  // Rounded up, since the system rounds down on the way back.
  const auto share = [](long long offset, long long length) {
    return static_cast<int>((offset * 65536 + length - 1) / std::max(length, 1LL));
  };
  return {.flags = input::move | input::on_all_screens | flags,
          .x = share(point.x - screens.left, screens.right - screens.left),
          .y = share(point.y - screens.top, screens.bottom - screens.top)};
}

void send(System& system, const std::vector<Input>& inputs) {
  if (system.send(inputs) != inputs.size())
    throw Error(Code::action_failed, "Windows did not take the input",
                "Unlock the screen, and answer any prompt for elevation.");
}

}  // namespace

void send_keys(System& system, const std::vector<Chord>& keys, Deadline deadline) {
  std::vector<std::vector<Input>> strokes;
  for (const Chord& chord : keys) add_chord(strokes.emplace_back(), system, chord);
  if (std::ssize(strokes) * key_pause > deadline.left() + key_pause)
    throw Error(Code::timeout, "There is no time to type " + count_of(strokes.size(), "key") + ", so none was sent",
                "Use `fill`, or allow 30 ms a key with --timeout.");
  for (const std::vector<Input>& inputs : strokes) {
    if (&inputs != strokes.data()) Deadline(key_pause).await();
    send(system, inputs);
  }
}

void send_pointer(System& system, const std::vector<PointerEvent>& events) {
  using Phase = PointerEvent::Phase;
  // The flags mean the physical buttons.
  std::array buttons{input::left_down, input::middle_down, input::right_down};
  if (system.has_swapped_buttons()) std::ranges::reverse(buttons);
  for (const auto& [phase, at, click, is_drag] : events) {
    const std::uint32_t press = buttons[static_cast<std::size_t>(click.button)];
    std::vector<Input> inputs;
    if (phase == Phase::down) add_modifiers(inputs, click.modifiers, true);
    inputs.push_back(pointer_at(system, at, phase == Phase::move ? 0 : press << (phase == Phase::down ? 0U : 1U)));
    if (phase == Phase::up) add_modifiers(inputs, click.modifiers, false);
    send(system, inputs);
  }
}

void send_wheel(System& system, Point at, bool vertical, int pixels) {
  const int notches = std::clamp(std::abs(pixels) / native::pixels_per_notch, 1, 200) * (pixels < 0 ? -1 : 1);
  // Forward is up, and on the side wheel, right.
  send(system, {pointer_at(system, at),
                {.flags = vertical ? input::wheel : input::side_wheel,
                 .wheel = (vertical ? -notches : notches) * wheel_notch}});
}

}  // namespace handrail::uia
