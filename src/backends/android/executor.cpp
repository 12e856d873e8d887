#include "backends/android/executor.hpp"

#include <algorithm>

#include "backends/android/agent.hpp"
#include "backends/android/aim.hpp"
#include "backends/android/keyboard.hpp"
#include "backends/android/scrolling.hpp"
#include "backends/input.hpp"
#include "base/text.hpp"

namespace handrail::android {
namespace {

constexpr Millis long_press_time{800};
constexpr Millis drag_time{500};
constexpr Millis effect_timeout{500};
// Touch exploration comes on a moment after it is asked for.
constexpr Millis cursor_timeout{2000};

[[noreturn]] void refuse(const std::string& message, const std::string& suggestion) {
  throw Error(Code::action_not_supported, message, suggestion);
}

[[noreturn]] void reject_action() {
  throw Error(Code::action_failed, "The application turned the action down: performAction returned false",
              "Run `snapshot` to see why, and whether it acted even so. It was sent once and is not repeated.");
}

class Executor {
 public:
  Executor(Transport& transport, const Capture& capture, const ActionTarget& target, std::vector<Event>& notes,
           Deadline deadline)
      : transport_(transport),
        agent_(transport.agent()),
        capture_(capture),
        screen_(capture.screen),
        at_(capture.widget_of(target.element)),
        row_(capture.widget_of(target.row)),
        spot_(target.spot),
        notes_(notes),
        deadline_(deadline) {}

  Outcome run(const Primitive& primitive) {
    try {
      std::visit([this](const auto& each) { perform(each); }, primitive);
    } catch (const Obstructed& obstructed) {
      outcome_.obstacle = obstructed.obstacle;
    }
    return outcome_;
  }

 private:
  NodeIndex at() const {
    if (!at_) refuse("That is the whole screen, not a view on it", "Pass the ref of an element.");
    return *at_;
  }
  const Widget& widget() const { return screen_[at()]; }
  const Widget& row() const { return screen_[row_.value_or(at())]; }
  bool is_field() const {
    return at_ && (widget().is(Trait::editable) || widget().offers(Action::set_text) ||
                   contains(widget().class_name, "EditText") || contains(widget().class_name, "AutoComplete"));
  }

  Agent& need_agent(std::string_view what) const {
    if (agent_ == nullptr)
      refuse(fmt::format("{} needs handrail's agent, which does not run on this device", what),
             "The first reply from the device said why. `close` the session to try again.");
    return *agent_;
  }

  // Other views may change at any time, so they prove nothing.
  bool has_changed(const Widget& guard) {
    if (!transport_.await_change(deadline_.within(effect_timeout))) return false;
    transport_.settle(deadline_.within(effect_timeout));
    const Screen now = transport_.read(deadline_);
    const std::optional<NodeIndex> same = now.find(guard.number);
    return !same || now[*same].print != guard.print || now.windows.size() != screen_.windows.size();
  }

  // Some views return false for an action that they performed, so it counts as refused only if the view is unchanged.
  void act(NodeIndex on, Action action, JsonObject arguments = {}) {
    const Widget& guard = screen_.encloses(on, row_.value_or(at())) ? screen_[on] : row();
    if (!agent_->act(screen_[on], action, &guard, deadline_, std::move(arguments)) && !has_changed(guard))
      reject_action();
  }

  void require_in_view() {
    if (widget().shows()) return;
    perform(Reveal());
    transport_.settle(deadline_.reserving(Millis(2000)));
    throw Obstructed(Obstacle::Kind::unreachable, "it stays scrolled out of view");
  }

  Point point_on(NodeIndex target) const {
    std::optional<NodeIndex> first_cover;
    if (!screen_[target].shows() || !screen_[target].box)
      throw Obstructed(Obstacle::Kind::unreachable, "it is out of view");
    for (const Point point : points_in(*screen_[target].box)) {
      const std::optional<NodeIndex> cover = cover_at(screen_, target, point);
      if (!cover) return point;
      if (!first_cover) first_cover = cover;
    }
    throw Obstructed(Obstacle::Kind::covered, std::string(screen_[*first_cover].short_class()),
                     capture_.handle_of(*first_cover));
  }

  Point point_at(const ActionTarget& target) const {
    const std::optional<NodeIndex> node = capture_.widget_of(target.element);
    if (target.spot && !target.spot->is_offset) return target.spot->point;
    if (!node) throw Obstructed();
    if (!target.spot) return point_on(*node);
    const Rect box = screen_[*node].box.value_or(Rect());
    return {box.x + target.spot->point.x, box.y + target.spot->point.y};
  }

  Point own_point() const {
    if (!spot_) return point_on(at());
    if (!spot_->is_offset) return spot_->point;
    const Rect box = widget().box.value_or(Rect());
    const Point point{box.x + spot_->point.x, box.y + spot_->point.y};
    if (!box.holds(point))
      throw Obstructed(Obstacle::Kind::refused,
                       fmt::format("that place is outside it: its size is {}x{}", box.width, box.height));
    return point;
  }

  // At a place that the caller has named, whatever is inside the view counts.
  bool is_covered(const Screen& screen, NodeIndex target, Point point) const {
    const std::optional<NodeIndex> cover = cover_at(screen, target, point);
    return cover && !(spot_ && screen.encloses(target, *cover));
  }

  // A touch hits whatever is there by then, so check again first, unless that needs a slow dump.
  void touch(const Touch& touch) {
    if (agent_ != nullptr && at_) {
      const Screen now = transport_.read(deadline_);
      const std::optional<NodeIndex> same = now.find(widget().number);
      const std::optional<NodeIndex> same_row = now.find(row().number);
      if (!same || !same_row || now[*same_row].print != row().print || is_covered(now, *same, touch.from))
        throw Obstructed();
      if (now[*same].box != widget().box) throw Obstructed(Obstacle::Kind::moving);
    }
    transport_.touch(touch, deadline_);
  }

  // The view itself, or the ancestor that it labels. An enclosing list or page does not count.
  std::optional<NodeIndex> receiver_that(bool (Widget::*takes)() const) const {
    const std::optional<NodeIndex> found = screen_.nearest(at(), [&](const Widget& each) {
      return (each.*takes)() || each.takes_clicks() || each.is(Trait::focusable) || each.is(Trait::scrollable);
    });
    if (!found || !(screen_[*found].*takes)()) return std::nullopt;
    const Widget& receiver = screen_[*found];
    const bool is_container =
        receiver.is(Trait::scrollable) || receiver.is(Trait::collection) || receiver.short_class() == "WebView";
    return found == at_ || !is_container || receiver.short_class() == "Spinner" ? found : std::nullopt;
  }

  void long_press(bool is_pointerless) {
    const std::optional<NodeIndex> receiver = receiver_that(&Widget::takes_long_clicks);
    if (agent_ != nullptr && receiver) return act(*receiver, Action::long_click);
    if (is_pointerless) reject_pointerless_menu();
    touch({.from = point_on(at()), .hold = long_press_time, .lifts = false});
    if (agent_ == nullptr && !receiver)
      notes_.push_back({"note", "it does not say that it takes a long press, and may have taken this one as a tap"});
  }

  void perform(const Click& click) {
    if (click.button == Button::middle || click.modifiers != 0)
      refuse("A finger has no middle button and no modifier keys", "Use a plain `click`, or `menu` for a long press.");
    if (spot_ && click.purpose == Purpose::press) {
      if (spot_->is_offset) require_in_view();
      return touch({.from = own_point(),
                    .hold = click.button == Button::right ? long_press_time : Millis(0),
                    .count = click.count});
    }
    require_in_view();
    if (click.button == Button::right) return long_press(click.is_pointerless);
    if (agent_ != nullptr && click.count == 1 && !click.by_input) {
      if (click.purpose == Purpose::expand && widget().offers(Action::expand)) return act(at(), Action::expand);
      if (click.purpose == Purpose::collapse && widget().offers(Action::collapse)) return act(at(), Action::collapse);
      if (const std::optional<NodeIndex> receiver = receiver_that(&Widget::takes_clicks))
        return act(*receiver, Action::click);
    }
    touch({.from = point_on(at()), .count = click.count});
  }

  // A view is lifted by a long press. A drag by a distance, or from a point, is a swipe.
  void perform(const Drag& drag) {
    if (drag.modifiers != 0) refuse("A touch has no modifier keys", "Drag without --modifier.");
    if (!spot_ || spot_->is_offset) require_in_view();
    const Point from = own_point();
    std::vector<Point> points;
    points.reserve(drag.stops.size() + 1);
    for (const ActionTarget& stop : drag.stops) points.push_back(point_at(stop));
    if (const auto onto = drag.side == Side::onto ? std::nullopt : capture_.widget_of(drag.stops.back().element))
      points.back() = edge_of(screen_[*onto].box.value_or(Rect()), drag.side, false);
    if (drag.by) points.push_back({from.x + drag.by->x, from.y + drag.by->y});
    const Point to = points.back();
    points.pop_back();
    if (!points.empty()) need_agent("A drag with --via");
    const Millis hold = drag.hold.value_or(drag.by || spot_ ? Millis(0) : long_press_time);
    touch({.from = from, .to = to, .hold = hold, .travel = drag_time, .via = std::move(points)});
  }

  void perform(const SelectText& selection) {
    if (!is_field())
      refuse("Only a field's text can be selected on Android", "Use `menu` for a long press on other text.");
    perform(SendKeys{keys_to_select(selection, {"Home", control_key})});
  }

  void perform(const Reveal& /*reveal*/) {
    if (agent_ != nullptr && at_) agent_->act(widget(), Action::show_on_screen, &row(), deadline_);
  }

  void perform(const Scroll& how) { outcome_.scroll = scroll(transport_, screen_, at_, how, deadline_); }

  void perform(const Focus& /*focus*/) {
    if (widget().is(Trait::focused)) return;
    if (agent_ != nullptr && agent_->act(widget(), Action::focus, &row(), deadline_)) return;
    // On anything but a field, a tap would do more than that.
    if (!is_field()) need_agent("Focusing anything but a text field");
    if (!is_field()) throw Obstructed(Obstacle::Kind::unfocusable);
    perform(Click());
  }

  // Keys go to whatever has the focus, so none is sent before that is known.
  void take_focus() {
    perform(Focus());
    for (const Deadline limit = deadline_.within(effect_timeout);;
         transport_.await_change(limit.within(poll_interval))) {
      const Screen now = transport_.read(deadline_);
      const auto focus = std::ranges::find_if(now.widgets, [&](const Widget& each) {
        // In a dump, the keyboard's appearance may have renumbered it.
        const bool is_same = now.is_live() ? each.number == widget().number
                                           : each.id == widget().id && each.class_name == widget().class_name &&
                                                 each.description == widget().description &&
                                                 (each.number == widget().number || each.box == widget().box);
        return is_same && each.is(Trait::focused);
      });
      if (focus != now.widgets.end()) return;
      if (limit.passed())
        throw Error(Code::action_failed, "It did not take the focus, so no key was sent",
                    "Run `snapshot` to see what did.");
    }
  }

  void require_typable(std::string_view text) const {
    if (is_typable(text)) return;
    need_agent("Text beyond ASCII, or of several lines,");
    refuse("Android's keys type only ASCII, and this view takes text in no other way", "Use `fill` on a text field.");
  }

  void clear_field() {
    const std::size_t length = std::max(widget().text.size(), static_cast<std::size_t>(widget().secret_length));
    if (length == 0) return;
    std::vector<Key> keys{{key_codes::end}};
    keys.insert(keys.end(), length, {key_codes::backspace});
    // End goes only to the end of a line.
    if (contains(widget().text, "\n") || length > 20) keys.insert(keys.end(), length, {key_codes::forward_delete});
    transport_.press(keys, deadline_);
  }

  void perform(const ReplaceText& replace) {
    if (!is_field() && !widget().is(Trait::password)) {
      need_agent("Setting a slider");
      const std::optional<double> number = parse_number(trim(replace.text));
      if (!number) throw Obstructed(Obstacle::Kind::refused, "it takes a number");
      if (!widget().offers(Action::set_progress))
        refuse("This slider cannot be set", "`focus` it, and `press ArrowRight`.");
      agent_->act(widget(), Action::set_progress, &row(), deadline_, {{"progress", *number}});
      return;
    }
    if (agent_ == nullptr) require_typable(replace.text);
    // Flutter offers to set text only once a field has the focus.
    const bool is_ready = widget().offers(Action::set_text) || widget().is(Trait::focused);
    if (!is_ready) take_focus();
    const bool has_been_set = agent_ != nullptr && agent_->act(widget(), Action::set_text, is_ready ? &row() : nullptr,
                                                               deadline_, {{"text", replace.text}});
    // Only its length is read back, which the old password may have too.
    if (!has_been_set && widget().offers(Action::set_text) && widget().is(Trait::password)) reject_action();
    if (has_been_set || widget().offers(Action::set_text)) return;
    require_typable(replace.text);
    clear_field();
    transport_.type(replace.text, deadline_);
  }

  void append(const std::string& text) {
    const Screen now = transport_.read(deadline_);
    const std::optional<NodeIndex> field = now.find(widget().number);
    if (!field) throw Error(Code::action_failed, "The field went before all of the text was in it", "Run `snapshot`.");
    agent_->act(now[*field], Action::set_text, nullptr, deadline_, {{"text", std::string(now[*field].text) + text}});
  }

  void perform(const SendKeys& keys) {
    std::vector<Typing> parts = typing_of(keys.keys);
    // What a password field holds is not known, so nothing can be added to it.
    const bool is_at_caret = at_ && widget().is(Trait::caret_inside);
    const bool can_append = agent_ != nullptr && is_field() && !is_at_caret && widget().offers(Action::set_text) &&
                            widget().secret_length == 0;

    bool has_moved_on = false;
    for (Typing& part : parts) {
      if (const auto* const text = std::get_if<std::string>(&part)) {
        if (!can_append || has_moved_on) require_typable(*text);
        continue;
      }
      has_moved_on = true;
      for (Key& key : std::get<std::vector<Key>>(part)) {
        // Before Android 14, popups close only on Back.
        if (key.code == key_codes::escape && screen_.windows.front().kind == Window::Kind::floating)
          key.code = key_codes::back;
      }
    }
    if (at_ && !widget().is(Trait::focused)) take_focus();
    if (keys.replaces_text) clear_field();
    for (const Typing& part : parts) {
      const auto* const text = std::get_if<std::string>(&part);
      if (text == nullptr) {
        transport_.press(std::get<std::vector<Key>>(part), deadline_);
      } else if (can_append && &part == parts.data() && !keys.replaces_text &&
                 (keys.keys.size() > 1 || !keys.text.empty() || !is_typable(*text))) {
        append(*text);
      } else {
        if (!keys.text.empty() && is_field() && !is_at_caret)
          transport_.press(std::to_array<Key>({{key_codes::end}}), deadline_);
        transport_.type(*text, deadline_);
      }
    }
  }

  void perform(const PlaceCursor& cursor) {
    Agent& agent = need_agent("TalkBack's cursor");
    if (cursor.clears) {
      if (const auto holder = screen_.find(screen_.cursor))
        agent.act(screen_[*holder], Action::clear_cursor, nullptr, deadline_);
      return agent.explore_by_touch(false, deadline_);
    }
    require_in_view();
    if (screen_.cursor == widget().number || agent.act(widget(), Action::place_cursor, &row(), deadline_)) return;
    // TalkBack is off.
    agent.explore_by_touch(true, deadline_);
    const auto place = [&] { return agent.act(widget(), Action::place_cursor, &row(), deadline_); };
    if (deadline_.reserving(cursor_timeout).within(cursor_timeout).poll(poll_interval / 4, place)) return;
    if (screen_.cursor == 0) agent.explore_by_touch(false, deadline_);
    throw Error(Code::action_failed, "The view does not take the cursor: performAction returned false",
                "`reader order` lists those that do.");
  }

  void perform(const Hover& /*hover*/) {
    refuse("A finger does not hover", "Use `menu` for a long press, which also shows a tooltip.");
  }
  void perform(const Choose& /*choose*/) { refuse("Android's options are chosen by a click", "Use `click`."); }
  void perform(const SetFiles& /*files*/) {
    refuse("An Android application takes files through its own picker", "`adb push` the file, then choose it there.");
  }

  Transport& transport_;
  Agent* agent_;
  const Capture& capture_;
  const Screen& screen_;
  std::optional<NodeIndex> at_;
  std::optional<NodeIndex> row_;
  std::optional<Spot> spot_;
  std::vector<Event>& notes_;
  Deadline deadline_;
  Outcome outcome_;
};

}  // namespace

Outcome perform(Transport& transport, const Capture& capture, const ActionTarget& target, const Primitive& primitive,
                std::vector<Event>& notes, Deadline deadline) {
  return Executor(transport, capture, target, notes, deadline).run(primitive);
}

}  // namespace handrail::android
