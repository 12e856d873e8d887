#include "backends/web/executor.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.hpp"

namespace handrail::web {
namespace {

using Phase = PointerEvent::Phase;

constexpr Millis typing_reserve{200};
constexpr Millis letting_go_time{1000};
constexpr int lifting_pixels = 8;
constexpr int max_corrections = 3;

Point point_of(const Json& json) { return {int_at(json, "x"), int_at(json, "y")}; }

// Empty unless the text ends in a character that a key types.
std::vector<Chord> last_key_of(std::string_view text) {
  std::string_view last = text;
  for (std::string_view rest = text; !rest.empty(); take_character(rest)) last = rest;
  return last.empty() || contains("\r\n\t", last) ? std::vector<Chord>() : std::vector<Chord>{{std::string(last)}};
}

class Executor {
 public:
  Executor(Driver& driver, const Documents& documents, const ActionTarget& target, Deadline deadline)
      : driver_(driver), documents_(documents), target_(target), deadline_(deadline) {}

  Outcome run(const Primitive& primitive) {
    try {
      std::visit([this](const auto& each) { perform(each); }, primitive);
    } catch (const Obstructed& obstructed) {
      disarm_guards();
      driver_.abandon_action();
      return {.obstacle = obstructed.obstacle};
    }
    return outcome_;
  }

 private:
  // Calls the walker before any input is sent, so any problem with the element is an obstacle.
  Json ask(const ActionTarget& target, std::string_view function, JsonArray arguments = {}) {
    Json answer;
    try {
      arguments.insert(arguments.begin(), target_json(documents_, target));
      answer = driver_.call(documents_.holding(target.element).frame, function, arguments, deadline_);
    } catch (const DocumentGone&) {
      throw Obstructed();
    }
    // In the order of Obstacle::Kind.
    static constexpr auto kinds = std::to_array<std::string_view>(
        {"changed", "moving", "covered", "unreachable", "unfocusable", "disabled", "refused"});
    const auto* kind = std::ranges::find(kinds, string_at(answer, "obstacle"));
    if (kind == kinds.end()) return answer;
    throw Obstructed(static_cast<Obstacle::Kind>(kind - kinds.begin()), std::string(string_at(answer, "detail")),
                     {target.element.document, static_cast<std::uint32_t>(int_at(answer, "cover"))});
  }

  // A call that is itself the edit, and so may raise a dialog or leave the page.
  Json ask_to_edit(std::string_view function, JsonArray arguments) {
    driver_.begin_action(deadline_);
    try {
      return ask(target_, function, std::move(arguments));
    } catch (const Error& error) {
      if (error.code != Code::dialog_open) throw;
      return JsonObject{{"done", true}};
    }
  }

  void guard(Handle element) { guarded_.push_back(documents_.holding(element).frame); }

  // Returns what each guard saw, the target's first.
  std::vector<std::string> disarm_guards() {
    std::vector<std::string> verdicts;
    for (const FrameId& frame : std::exchange(guarded_, {})) {
      try {
        verdicts.emplace_back(string_of(driver_.call(frame, "disarm", {}, deadline_.within(Millis(1000)))));
      } catch (const Error&) {
        // Only delivered input can have opened a dialog, started a load or made the page busy.
        verdicts.emplace_back("landed");
      }
    }
    return verdicts;
  }

  void require_landing() {
    const std::vector<std::string> verdicts = disarm_guards();
    if (verdicts.empty() || verdicts.front() == "landed") return;
    outcome_.was_cut_short = verdicts.front() == "cut";
    if (outcome_.was_cut_short) return;
    if (std::ranges::count(verdicts, "swallowed") != 0) throw Obstructed();
    throw Error(Code::action_failed, "The input was sent, but the element did not receive it",
                "Run `snapshot` to see where things stand. The input is not repeated.");
  }

  // From the coordinates of the element's frame to those of the viewport.
  Point lift(Handle element, Point point, bool guarded) {
    for (Handle owner = documents_.holding(element).owner; owner != Handle(); owner = documents_.holding(owner).owner) {
      if (guarded) guard(owner);
      point = point_of(ask({owner, {}}, "lift", {JsonObject{{"x", point.x}, {"y", point.y}}, guarded}));
    }
    return point;
  }

  Point aim(bool guarded) {
    const auto attempt = [&] {
      if (guarded) guard(target_.element);
      return point_of(ask(target_, "aim", {guarded}));
    };
    Point point = attempt();
    // An element can be in full view of a frame that is itself scrolled away.
    for (const char* alignment : {"center", "end", "start"}) {
      try {
        return lift(target_.element, point, guarded);
      } catch (const Obstructed& obstructed) {
        if (obstructed.obstacle.kind == Obstacle::Kind::changed || obstructed.obstacle.kind == Obstacle::Kind::moving)
          throw;
      }
      disarm_guards();
      ask(target_, "reveal", {alignment});
      driver_.call(driver_.top_frame(), "nextFrame", {}, deadline_);
      point = attempt();
    }
    return lift(target_.element, point, guarded);
  }

  // Keys and edits need no hit test, but an overlay over the whole frame still blocks them.
  void check_frames() {
    for (Handle owner = documents_.holding(target_.element).owner; owner != Handle();
         owner = documents_.holding(owner).owner) {
      ask({owner, {}}, "check");
    }
  }

  // The press blurs a field, whose error message may then push the element away from the pointer.
  Point release_point(Point pressed) {
    try {
      const Json answer = ask(target_, "follow");
      outcome_.was_cut_short = flag_at(answer, "gone");
      if (flag_at(answer, "reworded") && target_.check_release) release_error_ = target_.check_release();
      if (release_error_) ask(target_, "withholdRelease");
      return member(answer, "x").is_null() ? pressed : lift(target_.element, point_of(answer), false);
    } catch (const std::exception&) {
      // Whatever failed, the button must be released.
      return pressed;
    }
  }

  void show_menu() {
    check_frames();
    if (flag_at(ask_to_edit("showMenu", {}), "done")) return;
    driver_.abandon_action();
    reject_pointerless_menu();
  }

  void perform(const Click& click) {
    if (click.is_pointerless) return show_menu();
    Point point;
    try {
      point = aim(true);
    } catch (const Obstructed& obstructed) {
      const Obstacle::Kind kind = obstructed.obstacle.kind;
      const bool is_plain = click.button == Button::left && click.count == 1 && !target_.spot;
      disarm_guards();
      outcome_.was_activated = is_plain && (kind == Obstacle::Kind::covered || kind == Obstacle::Kind::unreachable) &&
                               flag_at(ask_to_edit("activate", {}), "done");
      if (outcome_.was_activated) return;
      throw;
    }
    driver_.begin_action(deadline_);
    driver_.input().click(point, click, [&] { return release_point(point); }, deadline_);
    if (release_error_) {
      disarm_guards();
      driver_.abandon_action();
      throw Error(*release_error_);
    }
    require_landing();
  }

  void perform(const Hover& /*hover*/) {
    const Point point = aim(false);
    driver_.begin_action(deadline_);
    driver_.input().move(point, deadline_);
  }

  void perform(const Focus& /*focus*/) { ask_to_edit("focus", {}); }
  void perform(const Reveal& /*reveal*/) { ask_to_edit("reveal", {"center"}); }

  void perform(const Scroll& scroll) {
    const Json answer = ask_to_edit("scroll", {scroll.vertical, scroll.sign, scroll.pixels, scroll.is_hasty});
    outcome_.scroll = {int_at(answer, "moved"), int_at(answer, "position"), int_at(answer, "extent")};
  }

  // The number of what is dragged, for a call in the stop's document.
  std::uint32_t source_in(const ActionTarget& stop) const {
    return stop.element.document == target_.element.document ? target_.element.element : 0;
  }

  static const char* side_of(const Drag& drag, const ActionTarget& stop) {
    return std::array{"onto", "before", "after"}[&stop == &drag.stops.back() ? static_cast<std::size_t>(drag.side) : 0];
  }

  std::optional<Point> drop_point(const Drag& drag, const ActionTarget& stop, bool mid_drag) {
    const Json answer = ask(stop, "dropPoint", {mid_drag, side_of(drag, stop), source_in(stop)});
    outcome_.was_needless = flag_at(answer, "inPlace") && !mid_drag;
    if (member(answer, "x").is_null()) return std::nullopt;
    return lift(stop.element, point_of(answer), false);
  }

  // The stop is out of view, so it is scrolled to with the button down.
  Point fetch_stop(const Drag& drag, const ActionTarget& stop) {
    try {
      const Json row = ask(stop, "rowText");
      ask(stop, "reveal", {"center"});
      if (const auto point = ask(stop, "rowText") == row ? drop_point(drag, stop, true) : std::nullopt) return *point;
    } catch (const Obstructed&) {  // NOLINT(bugprone-empty-catch): the button is down, so it is too late to retry.
    }
    throw Error(Code::action_failed, "The destination could not be reached",
                "Scroll until both elements are in view, then retry.");
  }

  // Moves with the button down. Returns where to release it.
  Point carry(const Drag& drag, Point from, std::vector<std::optional<Point>> points) {
    Point at = from;
    bool is_first = true;
    const auto travel = [&](Point to, bool is_last) {
      for (const Point point : drag_path(std::exchange(at, to), to, std::exchange(is_first, false), is_last)) {
        if (drag.cancel.stop_requested()) report_cancelled_drag();
        driver_.input().drag(Phase::move, point, deadline_);
        driver_.call(driver_.top_frame(), "nextFrame", {}, deadline_);
      }
    };
    // A card that must be held first has set a timer for that.
    driver_.await_timers(deadline_);
    deadline_.within(drag.hold.value_or(Millis(0))).await();
    for (std::size_t stop = 0; stop < points.size(); ++stop) {
      if (!points[stop]) {
        if (is_first) travel({from.x + lifting_pixels, from.y + lifting_pixels}, false);
        points[stop] = fetch_stop(drag, drag.stops[stop]);
        std::fill(points.begin() + static_cast<std::ptrdiff_t>(stop) + 1, points.end(), std::nullopt);
      }
      travel(points[stop].value_or(at), stop + 1 == points.size() && !drag.by);
    }
    if (drag.by) travel({from.x + drag.by->x, from.y + drag.by->y}, true);
    for (int round = 0; drag.side != Side::onto && round < max_corrections; ++round) {
      const ActionTarget& stop = drag.stops.back();
      const Json answer = ask(stop, "correctDrop", {side_of(drag, stop), source_in(stop)});
      if (!answer.is_object()) break;
      travel(lift(stop.element, point_of(answer), false), true);
    }
    return at;
  }

  void perform(const Drag& drag) {
    const Point from = aim(true);
    std::vector<std::optional<Point>> points;
    points.reserve(drag.stops.size());
    for (const ActionTarget& stop : drag.stops) points.push_back(drop_point(drag, stop, false));
    if (outcome_.was_needless) return void(disarm_guards());
    driver_.begin_action(deadline_);
    driver_.input().drag(Phase::down, from, deadline_);
    driver_.drag_origin = from;
    Point to;
    try {
      require_landing();
      to = carry(drag, from, std::move(points));
    } catch (const Obstructed&) {
      driver_.cancel_drag(deadline_);
      throw;
    } catch (const Error& error) {
      driver_.cancel_drag(Deadline(letting_go_time));
      throw Error(error.code, "The drag was called off. " + error.message, error.suggestion);
    }
    driver_.drag_origin.reset();
    driver_.input().drag(Phase::up, to, deadline_);
  }

  void perform(const SelectText& selection) {
    const int start = utf16_length(selection.before);
    const JsonArray range{start, start + utf16_length(selection.text)};
    check_frames();
    if (flag_at(ask_to_edit("selectText", range), "done")) return;
    const FrameId frame = documents_.holding(target_.element).frame;
    outcome_.is_confirmed =
        selection.is_code && driver_.ask_editor(frame, target_.element.element, range, deadline_) == Json(true);
    if (outcome_.is_confirmed) return;
    driver_.input().press(
        keys_to_select(selection, shortcut() == meta_key ? Chord{"ArrowUp", meta_key} : Chord{"Home", control_key}),
        deadline_);
  }

  unsigned shortcut() {
    return parse_modifiers(string_of(driver_.call(driver_.top_frame(), "shortcut", {}, deadline_)));
  }

  // Some lists of suggestions open only for a key.
  bool wants_last_key(const Json& preparation) {
    if (flag_at(preparation, "suggests") || !flag_at(preparation, "maySuggest"))
      return flag_at(preparation, "suggests");
    const FrameId& frame = documents_.holding(target_.element).frame;
    return std::ranges::count(driver_.listeners_of(frame, target_.element.element, deadline_), "keyup") != 0;
  }

  // Stops as soon as the focus is taken from the field.
  void type(const std::vector<Chord>& keys) {
    const FrameId frame = documents_.holding(target_.element).frame;
    const auto may_go_on = [&] {
      try {
        return driver_.call(frame, "mayTypeOn", {}, deadline_) != Json(false);
      } catch (const Error& error) {
        throw Error(error.code == Code::stale_ref ? Code::action_failed : error.code,
                    "The keys were cut short. " + error.message, "Run `snapshot` to see how far they got.");
      }
    };
    for (const Chord& key : keys) {
      if (&key != keys.data() && !may_go_on()) return;
      if (deadline_.left() < typing_reserve) {
        disarm_guards();
        throw Error(Code::timeout, fmt::format("Time ran out after {} of {} keys", &key - keys.data(), keys.size()),
                    "Type the rest, or use `fill`, which is much quicker.");
      }
      driver_.input().press({key}, deadline_);
    }
  }

  // A code editor's selection and caret follow only its own shortcuts.
  void finish_selecting(const Json& preparation) {
    if (const std::string_view chord = string_at(preparation, "keys"); !chord.empty())
      driver_.input().press({parse_chord(chord)}, deadline_);
  }

  void perform(const ReplaceText& replace) {
    if (target_.is_secure) driver_.remember_secret(replace.text);
    check_frames();
    const Json preparation = ask_to_edit("prepareFill", {replace.text});
    if (flag_at(preparation, "done")) return;
    guard(target_.element);
    finish_selecting(preparation);
    // A code editor would indent lines that are typed, and close their brackets.
    const bool is_code = flag_at(preparation, "isCode");
    if (replace.text.empty()) {
      if (!flag_at(preparation, "isTerminal")) driver_.input().press({{"Backspace"}}, deadline_);
    } else if (const std::vector<Chord> keys = last_key_of(replace.text);
               !keys.empty() && !is_code && wants_last_key(preparation)) {
      const std::string start = replace.text.substr(0, replace.text.size() - keys[0].key.size());
      if (!start.empty()) driver_.input().insert(start, deadline_);
      driver_.input().press(keys, deadline_);
    } else if (!is_code || ask(target_, "paste", {replace.text}) != Json(true)) {
      driver_.input().insert(replace.text, deadline_);
    }
    // A field that ignores the text raises no event; reading the value back is what tells.
    if (disarm_guards().front() == "swallowed") throw Obstructed();
  }

  void perform(const SendKeys& keys) {
    std::string typed;
    for (const Chord& chord : keys.keys) typed += chord.key == "Enter" ? "" : chord.key;
    if (target_.is_secure) driver_.remember_secret(typed);
    const bool is_page = target_.element.element == 1;
    const bool is_typing = !is_page && !keys.is_paste && keys.keys.size() > 1 && !keys.keys[0].key.starts_with("Arrow");
    if (is_page) {
      driver_.begin_action(deadline_);
    } else {
      check_frames();
      const Json preparation = ask_to_edit("prepareKeys", {keys.replaces_text, is_typing});
      if (flag_at(preparation, "done")) throw Obstructed();
      guard(target_.element);
      finish_selecting(preparation);
      if (keys.keys.empty()) disarm_guards();
    }
    if (keys.is_paste) {
      if (ask(target_, "paste", {keys.text}) != Json(true)) driver_.input().insert(keys.text, deadline_);
      disarm_guards();
    } else if (keys.is_shortcut) {
      driver_.input().press({{keys.keys[0].key, shortcut()}}, deadline_);
    } else {
      is_typing ? type(keys.keys) : driver_.input().press(keys.keys, deadline_);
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
    const FrameId frame = documents_.holding(target_.element).frame;
    const Json point = ask(target_, "aim", {false});
    driver_.set_files(frame, static_cast<std::uint32_t>(number_of(driver_.call(frame, "makeCarrier", {}, deadline_))),
                      paths, deadline_);
    driver_.begin_action(deadline_);
    if (driver_.call(frame, "dropFiles", JsonArray(1, point), deadline_) == Json(true)) return;
    driver_.abandon_action();
    throw NoFileChooser();
  }

  void perform(const SetFiles& files) {
    if (files.are_dropped) return drop(files.paths);
    const bool is_page = target_.element.element == 1;
    if (!is_page) ask(target_, "check");
    driver_.begin_action(deadline_);
    try {
      driver_.set_files(documents_.holding(target_.element).frame, is_page ? 0 : target_.element.element, files.paths,
                        deadline_);
    } catch (const Error&) {
      driver_.abandon_action();
      throw;
    }
  }

  Driver& driver_;
  const Documents& documents_;
  const ActionTarget& target_;
  Deadline deadline_;
  std::vector<FrameId> guarded_;
  Outcome outcome_;
  std::optional<Error> release_error_;  // Why the click's release was withheld.
};

}  // namespace

JsonObject target_json(const Documents& documents, const ActionTarget& target) {
  // A frame's walker cannot watch a row in an outer document.
  const std::uint32_t row = target.row.document == target.element.document ? target.row.element : 0;
  JsonObject json{
      {"token", documents.holding(target.element).token}, {"element", target.element.element}, {"row", row}};
  if (const auto& spot = target.spot)
    json["spot"] = {{"x", spot->point.x}, {"y", spot->point.y}, {"isOffset", spot->is_offset}};
  return json;
}

Outcome perform(Driver& driver, const Documents& documents, const ActionTarget& target, const Primitive& primitive,
                Deadline deadline) {
  // Any drag in progress belonged to a page that `open` has replaced.
  driver.drag_origin.reset();
  return Executor(driver, documents, target, deadline).run(primitive);
}

}  // namespace handrail::web
