#include "backends/atspi/performer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/atspi/invoker.hpp"
#include "backends/atspi/meaning.hpp"
#include "backends/atspi/scrolling.hpp"
#include "backends/desktop/naming.hpp"
#include "base/text.hpp"

namespace handrail::atspi {
namespace {

using Kind = Obstacle::Kind;

constexpr int pixels_per_notch = 55;
constexpr Millis popup_patience{1000};
constexpr Millis wheel_time{250};

// An accessibility action would go through where the user's own click cannot.
void refuse_if_blocked(Display& display, Application& application, RawTree& tree, const Raw& node, Deadline deadline) {
  const Raw& own = node.parent == nullptr ? front_window(tree) : window_of(node);
  std::vector<const Raw*> modals;
  for (const Raw* window : tree.root().children) {
    if (window->shows() && window->has(State::modal) && !window->is_popup()) modals.push_back(window);
  }
  if (modals.empty() || own.is_popup()) return;
  const Raw* front = own.has(State::modal) ? &own : modals.back();
  if (modals.size() > 1 && display.screen() != nullptr) {
    const std::vector<x11::Window> stack = display.screen()->windows();
    const auto height = [&](const Raw* window) {
      const auto found = std::ranges::find(
          stack, display.find(application, *window, deadline).value_or(x11::Window()).id, &x11::Window::id);
      return found == stack.end() ? -1 : found - stack.begin();
    };
    front = std::ranges::max(modals, {}, height);
  }
  if (front == &own) return;
  desktop::report_modal(front->name, Application::window_id(front->object, application.pid()));
}

class Performer {
 public:
  Performer(Display& display, Application& application, Scene& scene, const Source& source, bool is_watched,
            Deadline deadline)
      : application_(application),
        toolkit_(application.toolkit()),
        scene_(scene),
        source_(source),
        node_(*source.raw),
        deadline_(deadline),
        hands_(display, application, scene.raw, is_watched, deadline),
        invoker_(application, deadline) {}

  Outcome run(const Primitive& primitive) {
    try {
      std::visit([this](const auto& each) { perform(each); }, primitive);
    } catch (const Obstructed& obstructed) {
      outcome_.obstacle = obstructed.obstacle;
    }
    return outcome_;
  }

 private:
  bool has(std::uint32_t flags) const { return (source_.flags & flags) != 0; }
  bool is_item() const { return has(selectable) || is(source_.role, table_cell); }
  const Raw& element() const { return node_.parent == nullptr ? front_window(scene_.raw) : node_; }

  void point_and_click(const Click& click) {
    const Rect box = hands_.uncover(element());
    Point point = box.centre();
    // The label of a check box is not all of its box, and the middle of a row may hold a control of its own.
    if (has(checkable) && source_.role != Role::button && node_.native != Native::table_cell)
      point.x = box.x + std::min(box.width, box.height) / 2;
    hands_.require_clear(element(), point);
    hands_.input().click(point, click);
  }

  bool invoke_default() {
    if (has(editable) ||
        (is_item() && source_.role != Role::tab && source_.role != Role::columnheader && toolkit_ != Toolkit::chromium))
      return false;
    if (source_.role == Role::tab) return invoker_.set_selected(node_, true, false);
    if (application_.is_fragile() && hands_.exist_for(node_)) return false;
    // Qt runs an item's action and leaves its menu open.
    if (toolkit_ == Toolkit::qt && node_.parent->role() == Role::menu && node_.shows() && hands_.exist_for(node_))
      return false;
    const Raw* const button = source_.role == Role::combobox && toolkit_ == Toolkit::gtk4
                                  ? first_in(node_, [](const Raw& inner) { return inner.role() == Role::button; })
                                  : nullptr;
    // GTK 3's action for a table's check box opens the row instead.
    if (node_.native == Native::table_cell) return false;
    return invoker_.invoke(button != nullptr ? *button : node_,
                           {"click", "press", "toggle", "activate", "jump", "check", "uncheck", "select", "open",
                            "showmenu", "dodefault"});
  }

  void click_triangle(const Raw& opener, bool opens) {
    const Raw* const button = first_in(opener, [](const Raw& inner) { return inner.role() == Role::button; });
    if (button != nullptr && toolkit_ == Toolkit::gtk4) {
      const Point point = hands_.uncover(*button).centre();
      return hands_.input().click(point, {});
    }
    const Rect cell = hands_.uncover(opener);
    // From a row's first cell to the middle of its triangle. GTK 3 counts the triangle's width twice.
    const int triangle_offset = toolkit_ == Toolkit::gtk3 ? 30 : 10;
    const auto left_of = [&](const Raw& node) { return box_of(application_, node, deadline_).value_or(Rect()).x; };
    if (opener.native == Native::table_cell && left_of(opener) - left_of(*opener.parent) > triangle_offset) {
      const Point triangle{cell.x - triangle_offset, cell.centre().y};
      hands_.require_clear(opener, triangle);
      return hands_.input().click(triangle, {});
    }
    hands_.focus(opener);
    hands_.input().press({{opens ? "ArrowRight" : "ArrowLeft"}});
  }

  void set_open(const Click& click) {
    const bool opens = click.purpose == Purpose::expand;
    if (source_.role == Role::treeitem || source_.role == Role::row) {
      const Raw& opener = source_.opener != nullptr ? *source_.opener : node_;
      if (!click.by_input &&
          invoker_.invoke(opener, {opens ? "listitem.expand" : "listitem.collapse", "expand or contract"}))
        return;
      return click_triangle(opener, opens);
    }
    if (!opens && !click.by_input && hands_.open_popup() != nullptr && !node_.has(State::expandable))
      return close_popup();
    if (!opens && source_.role == Role::combobox) return close_popup();
    if (click.by_input || !invoke_default()) point_and_click({});
  }

  void close_popup() {
    if (!hands_.exist_for(node_) || hands_.open_popup() == nullptr) hands_.focus(node_);
    hands_.input().press({{"Escape"}});
  }

  // Toolkits say that they have pressed a hidden button when they have not. Only closed menus are meant to be used so.
  bool works_while_hidden() const {
    const Role role = source_.role;
    return (role == Role::menuitem || role == Role::menuitemcheckbox || role == Role::menuitemradio) &&
           toolkit_ != Toolkit::gtk4 && (toolkit_ != Toolkit::gtk3 || node_.has(State::visible));
  }

  void perform(const Click& click) {
    if (!works_while_hidden()) require_shown(node_);
    if (click.is_pointerless) return invoker_.show_menu(node_) ? void() : reject_pointerless_menu();
    if (click.purpose == Purpose::expand || click.purpose == Purpose::collapse) return set_open(click);
    const bool keeps_others = click.modifiers != 0;
    if (click.purpose == Purpose::select && has(selectable) &&
        invoker_.set_selected(node_, !keeps_others || !has(selected), keeps_others))
      return;
    if (click.button == Button::right && !keeps_others && invoker_.invoke(node_, {"showcontextmenu", "menu.popup"}))
      return;
    const bool is_plain = click.button == Button::left && !keeps_others;
    if (is_plain && click.count == 1 && invoke_default()) return;
    if (is_plain && click.count == 2 && node_.native == Native::table_cell && invoker_.invoke(node_, {"activate"}))
      return;
    if (is_plain && click.count == 1 && has(selectable) && !hands_.exist_for(node_) &&
        invoker_.set_selected(node_, true, false))
      return;
    point_and_click(click);
  }

  void perform(const Hover& /*hover*/) {
    const Point point = hands_.uncover(element()).centre();
    hands_.input().move(point);
  }

  void perform(const Focus& /*focus*/) {
    const bool can_raise = hands_.exist_for(element());
    if (!can_raise && !element().is_window() &&
        application_.command(node_.object, {interfaces::component, "GrabFocus"}, deadline_))
      return;
    hands_.focus(element());
  }

  void perform(const Reveal& /*reveal*/) { hands_.reveal(element()); }

  void perform(const Drag& drag) {
    const Raw& onto = *scene_.source_of(drag.onto.element).raw;
    const Rect to = hands_.uncover(onto);
    const Rect from = hands_.uncover(node_);
    if (hands_.visible_place(onto) != to)
      throw Obstructed(Kind::unreachable, "it and the place to drop it are not in view together");
    hands_.require_clear(onto, to.centre());
    hands_.input().drag(from.centre(), to.centre(), drag.cancel);
  }

  void perform(const ReplaceText& replace) {
    const std::string& text = replace.text;
    if (contains(text, std::string_view("\0", 1))) throw Obstructed(Kind::refused, "no toolkit takes a NUL character");
    const bool is_range = source_.role == Role::slider || source_.role == Role::spinbutton;
    const std::optional<double> number = is_range ? parse_number(trim(text)) : std::nullopt;
    if (number && node_.offers_any(has_value)) {
      if (const std::optional<Range> range = invoker_.set_number(node_, *number))
        throw Obstructed(Kind::refused, fmt::format("its range is {:.10g} to {:.10g}", range->least, range->most));
      return;
    }
    if (source_.role == Role::slider)
      throw Obstructed(Kind::refused, number ? "it moves only by keys: use `press`" : "it takes a number");
    if (is_range && !number && parse_number(trim(node_.text))) throw Obstructed(Kind::refused, "it takes a number");
    const bool is_cell = is(source_.role, table_cell);
    // Qt runs a field's validator, and tells the application of an edit, only for keys. Qt 6.4 stops answering
    // after a key beyond the basic plane.
    const bool is_typable = std::ranges::none_of(text, [](unsigned char byte) { return byte == '\t' || byte >= 0xF0; });
    const bool wants_keys = toolkit_ == Toolkit::qt && !node_.has(State::multi_line) && is_typable &&
                            window_of(node_).has(State::active) && hands_.exist_for(node_);
    if (!is_cell && !wants_keys && invoker_.set_text(node_, text)) return invoker_.move_caret_to_end(node_);
    if (text.find_first_of(node_.has(State::multi_line) && !is_cell ? "\t" : "\t\r\n") != std::string::npos)
      throw Obstructed(Kind::refused, "it takes only keys, and a tab or a line break would leave it");
    std::vector<Chord> keys = text.empty() ? std::vector<Chord>{{"Delete"}} : keys_for(text);
    if (is_cell && !text.empty()) keys.insert(keys.end(), {{"Delete"}, {"Enter"}});
    perform(SendKeys{.keys = std::move(keys), .replaces_text = !is_cell});
  }

  void perform(const SendKeys& send) {
    if (!send.text.empty() && has(editable) && source_.role != Role::slider && invoker_.insert_text(node_, send.text))
      return;
    const bool had_focus = node_.has(State::focused) && window_of(node_).has(State::active);
    const bool is_whole_target = node_.parent == nullptr || node_.is_window();
    if (!is_whole_target || hands_.open_popup() == nullptr || !hands_.exist_for(element())) hands_.focus(element());
    // Taking the focus selects all of a field.
    if (has(editable) && !had_focus && !send.replaces_text && source_.role != Role::cell)
      invoker_.move_caret_to_end(node_);
    std::vector<Chord> keys = send.keys;
    if (send.replaces_text) keys.insert(keys.begin(), {"a", control_key});
    hands_.input().press(keys);
  }

  // Qt's list takes a choice only from the pointer or from keys, while it is open.
  void choose_by_keys(const Raw& box, const Raw& option) {
    if (!is_open(box, toolkit_)) hands_.focus(window_of(box));
    const Raw& list = *option.parent;
    if (!is_open(box, toolkit_)) invoker_.invoke(box, {"showmenu", "press"});
    for (const Deadline patience = deadline_.within(popup_patience);; patience.within(Millis(10)).await()) {
      if (has_state(application_.ask(list.object, {interfaces::accessible, "GetState"}, deadline_).bits(),
                    State::showing))
        break;
      if (patience.passed()) throw Obstructed(Kind::refused, "its list did not open");
    }
    std::vector<Chord> keys{{"Home"}};
    for (const Raw* other : list.children) {
      if (other == &option) break;
      if (other->has(State::selectable) && other->has(State::sensitive)) keys.push_back({"ArrowDown"});
    }
    keys.push_back({"Enter"});
    hands_.input().press(keys);
  }

  void perform(const Choose& choose) {
    const Raw& option = *scene_.source_of(choose.options.front()).raw;
    const Raw* box = &option;
    while (box->is_choice) box = box->parent;
    if (toolkit_ == Toolkit::qt) return choose_by_keys(*box, option);
    const auto index =
        static_cast<int>(std::ranges::find(option.parent->children, &option) - option.parent->children.begin());
    const bool is_direct = toolkit_ == Toolkit::gtk3 && option.parent->parent == box && !is_open(*box, toolkit_);
    if (is_direct && application_.command(box->object, {interfaces::selection, "SelectChild", {index}}, deadline_))
      return;
    if (!invoker_.invoke(option, {"click", "select", "press", "dodefault"}))
      throw Obstructed(Kind::refused, "the application did not take the choice");
  }

  void perform(const PlaceCursor& /*cursor*/) { perform(Reveal()); }

  void perform(const SetFiles& /*files*/) { desktop::reject_files(); }

  // How far it went shows only in how far its content moved.
  void scroll_by_wheel(const Raw& scroller, const Scroll& scroll) {
    const Rect view = hands_.uncover(scroller);
    // A page does not say which of its boxes scroll, but the wheel finds the one around the element.
    const bool is_in_page = toolkit_ == Toolkit::chromium && element().depth > scroller.depth;
    const Point over = is_in_page ? hands_.uncover(node_).centre() : view.centre();
    const Raw* mark = first_in(scroller, [&](const Raw& inner) {
      return &inner != &scroller && inner.children.empty() && inner.role() != Role::columnheader &&
             inner.role() != Role::button && inner.role() != Role::rowheader;
    });
    // A sheet has no boxes for cells out of view, so the one that is watched must stay in it.
    const Raw* const table =
        first_in(scroller, [](const Raw& inner) { return !inner.omitted.empty() && !inner.children.empty(); });
    if (table != nullptr && scroll.sign > 0)
      mark =
          table->children[table->children.size() - std::min<std::size_t>(table->children.size(), table->columns + 2)];
    if (is_in_page) mark = &node_;
    const auto place = [&] {
      const Rect box = mark != nullptr ? box_of(application_, *mark, deadline_).value_or(Rect()) : Rect();
      return scroll.vertical ? box.y : box.x;
    };
    const int before = place();
    const int pixels = scroll.pixels != 0 ? scroll.pixels : (scroll.vertical ? view.height : view.width) * 2 / 3;
    hands_.input().turn_wheel(over, scroll.vertical, scroll.sign * std::clamp(pixels / pixels_per_notch, 1, 2000));
    // Scrolling may be animated, and Chromium tells of it late.
    const Deadline patience = deadline_.within(toolkit_ == Toolkit::chromium ? 4 * wheel_time : wheel_time);
    for (int last = before; !patience.passed();) {
      patience.within(wheel_time / 3).await();
      if (const int now = place(); std::exchange(last, now) == now && now != before) break;
    }
    outcome_.scroll = {.moved = std::abs(place() - before), .extent = -1};
  }

  void perform(const Scroll& scroll) {
    const Raw* const scroller = scroller_for(application_, element(), scroll.vertical, deadline_);
    if (scroller == nullptr) return;
    if (scroller->role() != Role::document && scroll_bar_of(*scroller, scroll.vertical) != nullptr) {
      outcome_.scroll = move_bar(application_, *scroller, scroll, deadline_);
    } else if (scroller->native != Native::scroll_pane) {
      scroll_by_wheel(*scroller, scroll);
    }
  }

  Application& application_;
  Toolkit toolkit_;
  Scene& scene_;
  const Source& source_;
  const Raw& node_;
  Deadline deadline_;
  Hands hands_;
  Invoker invoker_;
  Outcome outcome_;
};

}  // namespace

const Source& Scene::source_of(Handle handle) const {
  const auto found = std::ranges::find(sources, handle, &Source::handle);
  if (found == sources.end()) throw Error(Code::stale_ref, "The element is gone", "Run `snapshot` for current refs.");
  return *found;
}

Outcome perform(Display& display, Application& application, Scene& scene, const ActionTarget& target,
                const Primitive& primitive, Deadline deadline) {
  const Source& source = scene.source_of(target.element);
  if (!std::holds_alternative<Reveal>(primitive))
    refuse_if_blocked(display, application, scene.raw, *source.raw, deadline);
  return Performer(display, application, scene, source, target.row != Handle(), deadline).run(primitive);
}

}  // namespace handrail::atspi
