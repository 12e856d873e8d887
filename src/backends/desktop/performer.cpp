#include "backends/desktop/performer.hpp"

#include <fmt/core.h>

#include <cmath>

#include "backends/desktop/hands.hpp"
#include "backends/desktop/naming.hpp"
#include "base/text.hpp"

namespace handrail::desktop {
namespace {

using Kind = Obstacle::Kind;
using To = Deed::Kind;

constexpr double screenful = 0.85;
constexpr int drag_steps = 8;
constexpr Millis drag_pause{15};

// An accessibility action would go through where the user's own click cannot.
void refuse_if_blocked(const Scene& scene, const Source& source) {
  const Window& own = source.surface->window;
  if (own.kind != Window::Kind::normal) return;
  const auto front = std::ranges::find_if(scene.windows(), &Window::is_modal);
  if (own.is_blocked && front != scene.windows().end()) report_modal(front->info.title, front->info.id);
  // A sheet is inside its window.
  const Widget* const sheet = first_in(source.surface->root, [](const Widget& each) {
    return each.parent != nullptr && each.has(modal) && !each.is_hidden;
  });
  const auto is_meant = [&](const Widget& each) { return &each == source.widget; };
  if (sheet != nullptr && source.widget->parent != nullptr && first_in(*sheet, is_meant) == nullptr)
    report_modal(sheet->name, own.info.id);
}

class Performer {
 public:
  Performer(Scene& scene, const Source& source, bool is_watched, Deadline deadline)
      : scene_(scene),
        platform_(scene.platform()),
        source_(source),
        widget_(*source.widget),
        deadline_(deadline),
        hands_(scene, is_watched, deadline) {}

  Outcome run(const Primitive& primitive) {
    try {
      std::visit([this](const auto& each) { perform(each); }, primitive);
    } catch (const Obstructed& obstructed) {
      outcome_.obstacle = obstructed.obstacle;
    }
    return outcome_;
  }

 private:
  bool act(To kind, std::string text = "", double number = 0) {
    return platform_.act(widget_, {kind, std::move(text), number}, deadline_);
  }

  void press(const std::vector<Chord>& keys) { platform_.press(keys, deadline_); }

  void set_open(const Click& click) {
    const bool opens = click.purpose == Purpose::expand;
    if (!click.by_input && act(opens ? To::expand : To::collapse)) return;
    const bool is_row = is(widget_.role, record);
    if (!opens && !is_row && hands_.open_menu() != nullptr) {
      hands_.focus({&source_.surface->root, source_.surface});
      return press({{"Escape"}});
    }
    if (!is_row || !widget_.opener.empty()) return hands_.click(hands_.uncover(source_, true), {});
    hands_.focus(source_);
    press({{opens ? "ArrowRight" : "ArrowLeft"}});
  }

  bool act_for(const Click& click) {
    if (click.purpose == Purpose::select && widget_.has(selectable) && click.modifiers != 0)
      return act(widget_.has(selected) ? To::remove_from_selection : To::add_to_selection);
    if (click.modifiers != 0 || click.button == Button::middle || click.count > 2) return false;
    if (click.button == Button::right) return act(To::show_menu);
    if (click.count == 2) return is(widget_.role, record | table_cell) && act(To::open);
    // A click on a row selects it. Its own action would open it.
    const bool selects = widget_.has(selectable) || click.purpose == Purpose::select;
    if (selects && act(To::select)) return true;
    if (widget_.has(editable) || (selects && is(widget_.role, record | table_cell))) return false;
    return (widget_.has(checkable) && act(To::toggle)) || act(To::press);
  }

  void perform(const Click& click) {
    const bool is_command =
        widget_.role == Role::menuitem || widget_.role == Role::menuitemcheckbox || widget_.role == Role::menuitemradio;
    if (widget_.is_hidden && !is_command) reject_hidden();
    // Its commands go to the application's active window, and there is none while another application is in front.
    if (source_.surface->window.kind == Window::Kind::menu_bar) hands_.raise_application();
    if (click.is_pointerless) return act(To::show_menu) ? void() : reject_pointerless_menu();
    if (click.purpose == Purpose::expand || click.purpose == Purpose::collapse) return set_open(click);

    if (!click.by_input && act_for(click)) return;
    Click by_pointer = click;
    if (click.purpose == Purpose::select && click.modifiers != 0) by_pointer.modifiers = platform_.shortcut_modifier();
    hands_.click(hands_.uncover(source_), by_pointer);
  }

  void perform(const Hover& /*hover*/) { platform_.move_pointer(hands_.uncover(source_), false); }
  void perform(const Focus& /*focus*/) { hands_.focus(source_); }
  void perform(const Reveal& /*reveal*/) { hands_.reveal(source_); }
  void perform(const PlaceCursor& /*cursor*/) { hands_.reveal(source_); }
  void perform(const SetFiles& /*files*/) { reject_files(); }

  void perform(const Choose& /*choose*/) {
    throw Error(Code::action_not_supported, "This list takes a choice only while it is open",
                "`expand` it, then `click` the option.");
  }

  void perform(const Drag& drag) {
    const Source onto = scene_.source_of(drag.onto.element);
    if (onto.widget == nullptr) throw Obstructed(Kind::refused, "an application is no place to drop it");
    hands_.uncover(onto);
    const Point from = hands_.uncover(source_);
    const Point to = hands_.point_of(onto);
    platform_.move_pointer(from, false);
    platform_.set_button(from, {}, true);
    // Toolkits take only a pointer that travels for a drag.
    for (int step = 1; step <= drag_steps; ++step) {
      Deadline(drag_pause).await();
      platform_.move_pointer(
          {from.x + (to.x - from.x) * step / drag_steps, from.y + (to.y - from.y) * step / drag_steps}, true);
    }
    const bool is_cancelled = drag.cancel.stop_requested();
    if (is_cancelled) platform_.move_pointer(from, true);
    platform_.set_button(is_cancelled ? from : to, {}, false);
    if (is_cancelled) throw Error(Code::timeout, "The command was cancelled", "Nothing was dropped.");
  }

  void perform(const ReplaceText& replace) {
    const std::string& text = replace.text;
    if (contains(text, std::string_view("\0", 1))) throw Obstructed(Kind::refused, "no toolkit takes a NUL character");
    const std::optional<double> number = parse_number(trim(text));
    if (const std::optional<Range>& range = widget_.range; range && number) {
      if (*number < range->least || *number > range->most)
        throw Obstructed(Kind::refused, fmt::format("its range is {:.10g} to {:.10g}", range->least, range->most));
      if (act(To::set_number, "", *number)) return;
    }
    if (widget_.role == Role::slider)
      throw Obstructed(Kind::refused, number ? "it moves only by keys: use `press`" : "it takes a number");
    if (!act(To::set_text, text)) {
      if (!widget_.is_multiline && text.find_first_of("\t\r\n") != std::string::npos)
        throw Obstructed(Kind::refused, "it takes only keys, and a tab or a line break would leave it");
      perform(SendKeys{.keys = text.empty() ? std::vector<Chord>{{"Delete"}} : keys_for(text), .replaces_text = true});
    } else if (widget_.has(focused) && source_.surface->window.info.focused && hands_.open_menu() == nullptr) {
      move_caret_to_end();
    }
    if (widget_.has(secure)) scene_.written_secrets[widget_.key] = !text.empty();
  }

  // Only while it has the focus of the active window.
  void move_caret_to_end() {
    if (act(To::move_caret_to_end)) return;
    hands_.focus(source_);
    press({platform_.shortcut_modifier() == meta_key ? Chord{"ArrowDown", meta_key} : Chord{"End", control_key}});
  }

  void perform(const SendKeys& send) {
    const bool is_text = widget_.has(editable) && widget_.role != Role::slider;
    const bool had_focus = widget_.has(focused) && source_.surface->window.info.focused;
    // Writing a document's value back would lose its formatting.
    if (!send.text.empty() && is_text && !had_focus && !widget_.is_multiline && !widget_.has(secure) &&
        act(To::set_text, widget_.value + send.text))
      return;
    hands_.focus(source_);
    // Taking the focus selects all of a field.
    if (is_text && !had_focus && !send.replaces_text) move_caret_to_end();
    std::vector<Chord> keys = send.keys;
    if (send.replaces_text) keys.insert(keys.begin(), {"a", platform_.shortcut_modifier()});
    press(keys);
    if (widget_.has(secure) && !send.text.empty()) scene_.written_secrets[widget_.key] = true;
  }

  // The one around the element, or else the largest in it.
  const Widget* scroller(bool vertical) const {
    const auto scrolls = [&](const Widget& each) {
      return !each.is_hidden && (vertical ? each.down : each.across).extent > 0;
    };
    for (const Widget* outer = &widget_; outer != nullptr; outer = outer->parent) {
      if (scrolls(*outer)) return outer;
    }
    const Widget* largest = nullptr;
    const auto area = [](const Widget& each) { return static_cast<long long>(each.box.width) * each.box.height; };
    first_in(widget_, [&](const Widget& each) {
      if (scrolls(each) && (largest == nullptr || area(each) > area(*largest))) largest = &each;
      return false;
    });
    return largest;
  }

  void perform(const Scroll& scroll) {
    const Widget* const view = scroller(scroll.vertical);
    const Rect box = (view != nullptr ? *view : source_.surface->root).box;
    const int pixels =
        scroll.sign *
        (scroll.pixels != 0 ? scroll.pixels : static_cast<int>(screenful * (scroll.vertical ? box.height : box.width)));
    if (view != nullptr) {
      const auto axis_of = [&](const Widget& each) { return scroll.vertical ? each.down : each.across; };
      const auto position = [](Axis axis) { return static_cast<int>(std::lround(axis.share * axis.extent)); };
      const Axis before = axis_of(*view);
      const double share = std::clamp(before.share + static_cast<double>(pixels) / before.extent, 0.0, 1.0);
      if (platform_.act(*view, {scroll.vertical ? To::scroll_down_to : To::scroll_across_to, "", share}, deadline_)) {
        const Axis now = axis_of(look_after_scrolling({view, source_.surface}));
        outcome_.scroll = {std::abs(position(now) - position(before)), position(now), now.extent};
        return;
      }
    }
    platform_.turn_wheel(hands_.uncover(view != nullptr ? Source{view, source_.surface} : source_), scroll.vertical,
                         pixels);
    Hash digest = scene_.digest();
    deadline_.within(Millis(200)).await();
    outcome_.scroll = {scene_.has_changed(digest, deadline_) ? -1 : 0, 0, -1};
  }

  // It has landed, so this is no obstacle to try again after.
  const Widget& look_after_scrolling(const Source& view) {
    try {
      return hands_.again(view);
    } catch (const Obstructed&) {
      throw Error(Code::action_failed, "It was scrolled, and is gone", "Run `snapshot` to see what is there.");
    }
  }

  Scene& scene_;
  Platform& platform_;
  Source source_;
  const Widget& widget_;
  Deadline deadline_;
  Hands hands_;
  Outcome outcome_;
};

}  // namespace

Outcome perform(Scene& scene, const ActionTarget& target, const Primitive& primitive, Deadline deadline) {
  Source source = scene.source_of(target.element);
  if (source.widget == nullptr) source = {&scene.front().root, &scene.front()};
  if (!std::holds_alternative<Reveal>(primitive)) refuse_if_blocked(scene, source);
  return Performer(scene, source, target.row != Handle(), deadline).run(primitive);
}

}  // namespace handrail::desktop
