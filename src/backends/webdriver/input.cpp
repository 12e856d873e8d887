#include "backends/webdriver/input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace handrail::webdriver {
namespace {

// https://w3c.github.io/webdriver/#keyboard-actions: keys that type nothing are characters of the private use area.
using Named = std::pair<std::string_view, char32_t>;
constexpr auto named_keys = std::to_array<Named>({
    {"Backspace", 0xE003},
    {"Tab", 0xE004},
    {"Enter", 0xE006},
    {"Shift", 0xE008},
    {"Control", 0xE009},
    {"Alt", 0xE00A},
    {"Escape", 0xE00C},
    {"PageUp", 0xE00E},
    {"PageDown", 0xE00F},
    {"End", 0xE010},
    {"Home", 0xE011},
    {"ArrowLeft", 0xE012},
    {"ArrowUp", 0xE013},
    {"ArrowRight", 0xE014},
    {"ArrowDown", 0xE015},
    {"Insert", 0xE016},
    {"Delete", 0xE017},
    {"Meta", 0xE03D},
});
constexpr char32_t function_one = 0xE031;
constexpr auto modifier_keys = std::to_array<std::pair<unsigned, const char*>>(
    {{control_key, "Control"}, {alt_key, "Alt"}, {meta_key, "Meta"}, {shift_key, "Shift"}});
// Each key costs the driver a few milliseconds.
constexpr std::size_t max_typed_bytes = 100;

bool is_reserved(char32_t character) { return character >= 0xE000 && character <= 0xE05D; }

std::string value_of(const std::string& key) {
  std::string_view rest = key;
  char32_t character = take_character(rest);
  if (rest.empty() && !is_reserved(character)) return key;
  const auto* const named = std::ranges::find(named_keys, key, &Named::first);
  const long long number = key.starts_with('F') ? parse_integer(rest).value_or(0) : 0;
  if (named == named_keys.end() && (number < 1 || number > 12))
    throw Error(Code::action_not_supported, fmt::format("WebDriver has no key {}", quote(key)),
                "Use `fill` for text, and `menu` for a context menu.");
  std::string value;
  append_character(value, named != named_keys.end() ? named->second : function_one + static_cast<char32_t>(number) - 1);
  return value;
}

JsonObject key_action(bool is_down, const std::string& key) {
  return {{"type", is_down ? "keyDown" : "keyUp"}, {"value", value_of(key)}};
}

void add_modifiers(JsonArray& actions, unsigned modifiers, bool is_down) {
  for (const auto& [modifier, name] : modifier_keys) {
    if ((modifiers & modifier) != 0) actions.emplace_back(key_action(is_down, name));
  }
}

JsonObject button_action(bool is_down, Button button) {
  return {{"type", is_down ? "pointerDown" : "pointerUp"}, {"button", static_cast<int>(button)}};
}

}  // namespace

void Input::send(const web::FrameId& frame, JsonObject source, Deadline deadline) {
  if (source["actions"].as_array().empty()) return;
  try {
    frames_.enter(frame, deadline);
    try {
      remote_.post("/actions", JsonObject{{"actions", JsonArray(1, source)}}, deadline);
    } catch (const Refusal& refusal) {
      frames_.explain(refusal, deadline);
      throw;
    }
  } catch (const Error& error) {
    // The guard knows whether it has landed.
    was_interrupted_ = true;
    if (error.code != Code::dialog_open && error.code != Code::stale_ref) throw;
  }
}

void Input::release(Deadline deadline) {
  if (!was_interrupted_) return;
  try {
    remote_.remove("/actions", deadline);
    was_interrupted_ = false;
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): another dialog is in the way; so, next time.
  }
}

void Input::observe(const web::FrameId& frame, std::string_view function, const Json& result) {
  const Point point{int_at(result, "x"), int_at(result, "y")};
  if (function == "aim") aimed_ = {frame, point, point, true};
  if (function == "lift" && aimed_.is_lifting) aimed_.outside = point;
  aimed_.is_lifting = aimed_.is_lifting && (function == "aim" || function == "lift");
}

// Firefox's pointer does not pass into a frame of another site, so it is sent from within.
web::FrameId Input::pointer_frame() const {
  return remote_.is_firefox() && aimed_.frame.starts_with(tabs_.current()) ? aimed_.frame : tabs_.current();
}

JsonObject Input::move_action(Point to) const {
  if (pointer_frame() != tabs_.current())
    to = {to.x - aimed_.outside.x + aimed_.inside.x, to.y - aimed_.outside.y + aimed_.inside.y};
  return {{"type", "pointerMove"}, {"x", to.x}, {"y", to.y}, {"duration", 0}};
}

void Input::point(JsonArray actions, Deadline deadline) {
  send(pointer_frame(), {{"type", "pointer"}, {"id", "mouse"}, {"actions", std::move(actions)}}, deadline);
}

// Firefox sends keys to the session's frame, whichever has the focus.
void Input::strike(JsonArray actions, Deadline deadline) {
  const bool is_here = frames_.focus.starts_with(tabs_.current());
  send(is_here ? frames_.focus : tabs_.current(), {{"type", "key"}, {"id", "keys"}, {"actions", std::move(actions)}},
       deadline);
}

void Input::move(Point to, Deadline deadline) { point(JsonArray(1, move_action(to)), deadline); }

void Input::click_by_devtools(Point at, const Click& click, Deadline deadline) {
  const char* const button =
      click.button == Button::left ? "left" : (click.button == Button::right ? "right" : "middle");
  for (int count = 1; count <= click.count; ++count) {
    for (const char* type : {"mousePressed", "mouseReleased"})
      remote_.devtools("Input.dispatchMouseEvent",
                       {{"type", type}, {"x", at.x}, {"y", at.y}, {"button", button}, {"clickCount", count}}, deadline);
  }
}

void Input::click(Point at, const Click& click, const std::function<Point()>& follow, Deadline deadline) {
  const auto hold = [&](bool is_down) {
    JsonArray keys;
    add_modifiers(keys, click.modifiers, is_down);
    strike(std::move(keys), deadline);
  };
  if (frames_.evades_driver() && click.modifiers == 0) return click_by_devtools(at, click, deadline);
  hold(true);
  JsonArray actions{move_action(at), button_action(true, click.button)};
  // Requests are too far apart to make a double click.
  if (click.count == 1) {
    point(std::exchange(actions, {}), deadline);
    const Point release = follow();
    if (release.x != at.x || release.y != at.y) actions.emplace_back(move_action(release));
  }
  for (int press = 1; press < click.count; ++press)
    actions.insert(actions.end(), {button_action(false, click.button), button_action(true, click.button)});
  actions.emplace_back(button_action(false, click.button));
  point(std::move(actions), deadline);
  hold(false);
}

// No driver carries a drag and drop through. Chrome's own commands do; elsewhere page/dragging.ts stands in.
void Input::begin_drag(Point at, Deadline deadline) {
  if (!remote_.is_chromium()) frames_.call(pointer_frame(), "watchDrag", {}, deadline);
  point({move_action(at), button_action(true, Button::left)}, deadline);
}

void Input::drag_to(Point to, Deadline deadline) {
  if (!remote_.is_chromium()) return move(to, deadline);
  remote_.devtools("Input.dispatchMouseEvent",
                   {{"type", "mouseMoved"}, {"x", to.x}, {"y", to.y}, {"button", "left"}, {"buttons", 1}}, deadline);
}

void Input::end_drag(Point at, bool drops, Deadline deadline) {
  if (!drops) press({{"Escape"}}, deadline);
  point({move_action(at), button_action(false, Button::left)}, deadline);
}

void Input::press(const std::vector<Chord>& keys, Deadline deadline) {
  JsonArray actions;
  for (const Chord& chord : keys) {
    add_modifiers(actions, chord.modifiers, true);
    actions.insert(actions.end(), {key_action(true, chord.key), key_action(false, chord.key)});
    add_modifiers(actions, chord.modifiers, false);
  }
  strike(std::move(actions), deadline);
}

// The protocol has only keys, and a line end as a key would send what has been written.
void Input::insert(const std::string& text, Deadline deadline) {
  bool is_typable = text.size() <= max_typed_bytes;
  for (std::string_view rest = text; is_typable && !rest.empty();) {
    const char32_t character = take_character(rest);
    // Firefox would type each half of a surrogate pair by itself.
    is_typable = character >= ' ' && character <= 0xFFFF && !is_reserved(character);
  }
  if (is_typable) return press(keys_for(text), deadline);
  try {
    frames_.call(frames_.focus, "insertText", {text}, deadline);
  } catch (const Error& error) {
    if (error.code != Code::dialog_open) throw;
  }
}

}  // namespace handrail::webdriver
