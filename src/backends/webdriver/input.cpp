#include "backends/webdriver/input.hpp"

#include <algorithm>
#include <array>

#include "backends/key_codes.hpp"
#include "base/text.hpp"

namespace handrail::webdriver {
namespace {

using Phase = PointerEvent::Phase;

// Each key costs the driver a few milliseconds.
constexpr std::size_t max_typed_bytes = 100;

// Keys that type nothing are characters of the private use area.
bool is_reserved(char32_t character) { return character >= 0xE000 && character <= 0xE05D; }

std::string value_of(const std::string& key) {
  std::string_view rest = key;
  if (!is_reserved(take_character(rest)) && rest.empty()) return key;
  const std::optional<KeyCodes> named = named_key(key);
  if (!named || named->webdriver == 0) reject_key("WebDriver", key);
  std::string value;
  append_character(value, named->webdriver);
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
    // The guard knows whether the input arrived.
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

// Firefox sends keys to the session's frame, whichever has the focus.
void Input::send_keys(JsonArray actions, Deadline deadline) {
  const bool is_here = frames_.focus.starts_with(tabs_.current());
  send(is_here ? frames_.focus : tabs_.current(), {{"type", "key"}, {"id", "keys"}, {"actions", std::move(actions)}},
       deadline);
}

void Input::point_by_devtools(const PointerEvent& event, Deadline deadline) {
  const auto& [phase, at, click, is_drag] = event;
  const char* const type = phase == Phase::move   ? "mouseMoved"
                           : phase == Phase::down ? "mousePressed"
                                                  : "mouseReleased";
  JsonObject params{{"type", type},
                    {"x", at.x},
                    {"y", at.y},
                    {"button", std::array{"left", "middle", "right"}.at(static_cast<std::size_t>(click.button))}};
  params[is_drag ? "buttons" : "clickCount"] = click.count;
  if (is_drag || phase != Phase::move) remote_.devtools("Input.dispatchMouseEvent", std::move(params), deadline);
}

bool Input::point(const std::vector<PointerEvent>& events, Deadline deadline) {
  const PointerEvent& last = events.back();
  const auto hold = [&](bool is_down) {
    JsonArray keys;
    add_modifiers(keys, last.click.modifiers, is_down);
    send_keys(std::move(keys), deadline);
  };
  // No driver completes an HTML5 drag and drop. Chrome's DevTools commands do; elsewhere page/dragging.ts simulates it.
  if (last.is_drag ? last.phase == Phase::move && remote_.is_chromium()
                   : last.phase != Phase::move && last.click.modifiers == 0 && frames_.bypasses_driver()) {
    for (const PointerEvent& event : events) point_by_devtools(event, deadline);
    return true;
  }
  if (last.is_drag && last.phase == Phase::down && !remote_.is_chromium())
    frames_.call(pointer_frame(), "watchDrag", {}, deadline);
  if (last.phase == Phase::cancel) press({{"Escape"}}, deadline);
  if (events.front().phase == Phase::move) hold(true);
  JsonArray actions;
  for (const auto& [phase, at, click, is_drag] : events) {
    if (phase == Phase::move || is_drag || at.x != pressed_at_.x || at.y != pressed_at_.y)
      actions.emplace_back(move_action(pressed_at_ = at));
    if (phase != Phase::move) actions.emplace_back(button_action(phase == Phase::down, click.button));
  }
  send(pointer_frame(), {{"type", "pointer"}, {"id", "mouse"}, {"actions", std::move(actions)}}, deadline);
  if (last.phase == Phase::up) hold(false);
  return true;
}

void Input::press(const std::vector<Chord>& keys, Deadline deadline) {
  JsonArray actions;
  for (const Chord& chord : keys) {
    add_modifiers(actions, chord.modifiers, true);
    actions.insert(actions.end(), {key_action(true, chord.key), key_action(false, chord.key)});
    add_modifiers(actions, chord.modifiers, false);
  }
  send_keys(std::move(actions), deadline);
}

// WebDriver can only type keys, and a line end typed as Enter would submit the text.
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
