#include "backends/web/executor.hpp"

#include <algorithm>
#include <utility>

#include "backends/web/gesture.hpp"
#include "base/text.hpp"

namespace handrail::web {
namespace {

constexpr Millis typing_reserve{200};

// Empty unless the text ends in a character that a key types.
std::vector<Chord> last_key_of(std::string_view text) {
  std::string_view last = text;
  for (std::string_view rest = text; !rest.empty(); take_character(rest)) last = rest;
  return last.empty() || contains("\r\n\t", last) ? std::vector<Chord>() : std::vector<Chord>{{std::string(last)}};
}

class Executor : Gesture {
 public:
  using Gesture::Gesture;

  Outcome run(const Primitive& primitive) {
    try {
      std::visit([this](const auto& each) { perform(each); }, primitive);
    } catch (const Obstructed& obstructed) {
      disarm_guards();
      driver.abandon_action();
      return {.obstacle = obstructed.obstacle};
    }
    return outcome;
  }

 private:
  // The press blurs a field, whose error message may then push the element away from the pointer.
  Point release_point(Point pressed) {
    try {
      const Json answer = ask(target, "follow");
      outcome.was_cut_short = flag_at(answer, "gone");
      if (flag_at(answer, "reworded") && target.check_release) release_error_ = target.check_release();
      if (release_error_) ask(target, "withholdRelease");
      return member(answer, "x").is_null() ? pressed : lift(target.element, point_of(answer), false);
    } catch (const std::exception&) {
      // Whatever failed, the button must be released.
      return pressed;
    }
  }

  void show_menu() {
    check_frames();
    if (flag_at(ask_to_edit("showMenu", {}), "done")) return;
    driver.abandon_action();
    reject_pointerless_menu();
  }

  void perform(const Click& click) {
    if (click.is_pointerless) return show_menu();
    Point point;
    try {
      point = aim(true);
    } catch (const Obstructed& obstructed) {
      const Obstacle::Kind kind = obstructed.obstacle.kind;
      const bool is_plain = click.button == Button::left && click.count == 1 && !target.spot;
      disarm_guards();
      outcome.was_activated = is_plain && (kind == Obstacle::Kind::covered || kind == Obstacle::Kind::unreachable) &&
                              flag_at(ask_to_edit("activate", {}), "done");
      if (outcome.was_activated) return;
      throw;
    }
    driver.begin_action(deadline);
    driver.input().click(point, click, [&] { return release_point(point); }, deadline);
    if (release_error_) {
      disarm_guards();
      driver.abandon_action();
      throw Error(*release_error_);
    }
    require_landing();
  }

  void perform(const Hover& /*hover*/) {
    const Point point = aim(false);
    driver.begin_action(deadline);
    driver.input().move(point, deadline);
  }

  void perform(const Focus& /*focus*/) { ask_to_edit("focus", {}); }
  void perform(const Reveal& /*reveal*/) { ask_to_edit("reveal", {"center"}); }

  void perform(const Scroll& scroll) {
    const Json answer = ask_to_edit("scroll", {scroll.vertical, scroll.sign, scroll.pixels, scroll.is_hasty});
    outcome.scroll = {int_at(answer, "moved"), int_at(answer, "position"), int_at(answer, "extent")};
  }

  void perform(const Drag& drag) { perform_drag(*this, drag); }

  void perform(const SelectText& selection) {
    const int start = utf16_length(selection.before);
    const JsonArray range{start, start + utf16_length(selection.text)};
    check_frames();
    if (flag_at(ask_to_edit("selectText", range), "done")) return;
    const FrameId frame = documents.holding(target.element).frame;
    outcome.is_confirmed =
        selection.is_code && driver.ask_editor(frame, target.element.element, range, deadline) == Json(true);
    if (outcome.is_confirmed) return;
    driver.input().press(
        keys_to_select(selection, shortcut() == meta_key ? Chord{"ArrowUp", meta_key} : Chord{"Home", control_key}),
        deadline);
  }

  unsigned shortcut() { return parse_modifiers(string_of(driver.call(driver.top_frame(), "shortcut", {}, deadline))); }

  // Some lists of suggestions open only for a key.
  bool wants_last_key(const Json& preparation) {
    if (flag_at(preparation, "suggests") || !flag_at(preparation, "maySuggest"))
      return flag_at(preparation, "suggests");
    const FrameId& frame = documents.holding(target.element).frame;
    return std::ranges::count(driver.listeners_of(frame, target.element.element, deadline), "keyup") != 0;
  }

  // Stops as soon as the focus is taken from the field.
  void type(const std::vector<Chord>& keys) {
    const FrameId frame = documents.holding(target.element).frame;
    const auto may_go_on = [&] {
      try {
        return driver.call(frame, "mayTypeOn", {}, deadline) != Json(false);
      } catch (const Error& error) {
        throw Error(error.code == Code::stale_ref ? Code::action_failed : error.code,
                    "The keys were cut short. " + error.message, "Run `snapshot` to see how far they got.");
      }
    };
    for (const Chord& key : keys) {
      if (&key != keys.data() && !may_go_on()) return;
      if (deadline.left() < typing_reserve) {
        disarm_guards();
        throw Error(Code::timeout, fmt::format("Time ran out after {} of {} keys", &key - keys.data(), keys.size()),
                    "Type the rest, or use `fill`, which is much quicker.");
      }
      driver.input().press({key}, deadline);
    }
  }

  // A code editor's selection and caret follow only its own shortcuts.
  void finish_selecting(const Json& preparation) {
    if (const std::string_view chord = string_at(preparation, "keys"); !chord.empty())
      driver.input().press({parse_chord(chord)}, deadline);
  }

  void perform(const ReplaceText& replace) {
    if (target.is_secure) driver.remember_secret(replace.text);
    check_frames();
    const Json preparation = ask_to_edit("prepareFill", {replace.text});
    if (flag_at(preparation, "done")) return;
    guard(target.element);
    finish_selecting(preparation);
    // A code editor would indent lines that are typed, and close their brackets.
    const bool is_code = flag_at(preparation, "isCode");
    if (replace.text.empty()) {
      if (!flag_at(preparation, "isTerminal")) driver.input().press({{"Backspace"}}, deadline);
    } else if (const std::vector<Chord> keys = last_key_of(replace.text);
               !keys.empty() && !is_code && wants_last_key(preparation)) {
      const std::string start = replace.text.substr(0, replace.text.size() - keys[0].key.size());
      if (!start.empty()) driver.input().insert(start, deadline);
      driver.input().press(keys, deadline);
    } else if (!is_code || ask(target, "paste", {replace.text}) != Json(true)) {
      driver.input().insert(replace.text, deadline);
    }
    // A field that ignores the text raises no event; reading the value back is what tells.
    if (disarm_guards().front() == "swallowed") throw Obstructed();
  }

  void perform(const SendKeys& keys) {
    std::string typed;
    for (const Chord& chord : keys.keys) typed += chord.key == "Enter" ? "" : chord.key;
    if (target.is_secure) driver.remember_secret(typed);
    const bool is_page = target.element.element == 1;
    const bool is_typing = !is_page && !keys.is_paste && keys.keys.size() > 1 && !keys.keys[0].key.starts_with("Arrow");
    if (is_page) {
      driver.begin_action(deadline);
    } else {
      check_frames();
      const Json preparation = ask_to_edit("prepareKeys", {keys.replaces_text, is_typing});
      if (flag_at(preparation, "done")) throw Obstructed();
      guard(target.element);
      finish_selecting(preparation);
      if (keys.keys.empty()) disarm_guards();
    }
    if (keys.is_paste) {
      if (ask(target, "paste", {keys.text}) != Json(true)) driver.input().insert(keys.text, deadline);
      disarm_guards();
    } else if (keys.is_shortcut) {
      driver.input().press({{keys.keys[0].key, shortcut()}}, deadline);
    } else {
      is_typing ? type(keys.keys) : driver.input().press(keys.keys, deadline);
    }
    require_landing();
  }

  void perform(const Choose& choose) {
    JsonArray options;
    for (const Handle option : choose.options) options.emplace_back(option.element);
    check_frames();
    ask_to_edit("choose", JsonArray(1, options));
  }

  void perform(const PlaceCursor& /*cursor*/) { perform(Reveal()); }

  void drop(const std::vector<std::string>& paths) {
    const FrameId frame = documents.holding(target.element).frame;
    const Json point = ask(target, "aim", {false});
    driver.set_files(frame, static_cast<std::uint32_t>(number_of(driver.call(frame, "makeCarrier", {}, deadline))),
                     paths, deadline);
    driver.begin_action(deadline);
    if (driver.call(frame, "dropFiles", JsonArray(1, point), deadline) == Json(true)) return;
    driver.abandon_action();
    throw NoFileChooser();
  }

  void perform(const SetFiles& files) {
    if (files.are_dropped) return drop(files.paths);
    const bool is_page = target.element.element == 1;
    if (!is_page) ask(target, "check");
    driver.begin_action(deadline);
    try {
      driver.set_files(documents.holding(target.element).frame, is_page ? 0 : target.element.element, files.paths,
                       deadline);
    } catch (const Error&) {
      driver.abandon_action();
      throw;
    }
  }

  std::optional<Error> release_error_;  // Why the click's release was withheld.
};

}  // namespace

Outcome perform(Driver& driver, const Documents& documents, const ActionTarget& target, const Primitive& primitive,
                Deadline deadline) {
  // Any drag in progress belonged to a page that `open` has replaced.
  driver.drag_origin.reset();
  return Executor(driver, documents, target, deadline).run(primitive);
}

}  // namespace handrail::web
