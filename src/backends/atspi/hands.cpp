#include "backends/atspi/hands.hpp"

#include <algorithm>

#include "backends/atspi/meaning.hpp"
#include "backends/atspi/scrolling.hpp"
#include "backends/desktop/naming.hpp"
#include "base/text.hpp"

namespace handrail::atspi {
namespace {

constexpr Millis focus_patience{400};
constexpr Millis raise_patience{400};
constexpr Millis state_poll{5};
constexpr int max_tabs = 150;

using Kind = Obstacle::Kind;

bool is_opened(const Raw& node, Toolkit toolkit) {
  if (node.is_popup())
    return node.role() != Role::tooltip && first_in(node, [](const Raw& inner) {
                                             return is(inner.role(), record | table_cell) ||
                                                    inner.parent->role() == Role::menu;
                                           }) != nullptr;
  const bool opens = node.role() == Role::combobox || node.role() == Role::menuitem || node.native == Native::menu;
  if (toolkit == Toolkit::gtk4) return is_popover(node) || node.role() == Role::menu;
  return opens && !node.is_choice && toolkit != Toolkit::chromium && popup_of(node) != nullptr &&
         is_open(node, toolkit);
}

}  // namespace

void require_shown(const Raw& node) {
  if (!node.shows()) desktop::reject_hidden();
}

const Raw& front_window(RawTree& tree) {
  if (tree.window != nullptr) return *tree.window;
  const auto rank = [](const Raw* each) {
    return std::tuple(each->shows() && !each->is_popup(), each->has(State::modal), each->has(State::active));
  };
  const auto front = std::ranges::max_element(tree.root().children, {}, rank);
  if (front == tree.root().children.end() || !(*front)->shows())
    throw Error(Code::window_not_found, quote_brief(tree.root().name) + " has no window",
                "Wait for one, or `launch` it again.");
  return **front;
}

x11::Input Hands::input() {
  return {display_.screen()->connection(), deadline_, [this] { application_.catch_up(deadline_.within(Millis(500))); }};
}

const Raw* Hands::open_popup() const {
  return first_in(tree_.root(),
                  [&](const Raw& node) { return node.parent != nullptr && is_opened(node, application_.toolkit()); });
}

bool Hands::is_in_popup(const Raw& node) const {
  for (const Raw* outer = node.parent; outer != nullptr && outer->parent != nullptr; outer = outer->parent) {
    if (is_opened(*outer, application_.toolkit())) return true;
  }
  return false;
}

const Raw& Hands::host_window(const Raw& node) const {
  const Raw& window = window_of(node);
  return window.is_popup() || window.parent == nullptr ? front_window(tree_) : window;
}

Rect Hands::visible_box(const Raw& node) {
  Rect box = box_of(application_, node, deadline_).value_or(Rect());
  for (const Raw* outer = node.parent; outer != nullptr && outer->parent != nullptr; outer = outer->parent) {
    // A popup may reach beyond what it hangs from.
    if (is_opened(*outer, application_.toolkit())) break;
    if (!is_scroller(*outer) && !outer->is_window()) continue;
    Rect view = box_of(application_, *outer, deadline_).value_or(Rect());
    const auto header = std::ranges::find_if(
        outer->children, [](const Raw* each) { return each->role() == Role::columnheader && each->shows(); });
    if (header != outer->children.end() && node.role() != Role::columnheader) {
      const int height = box_of(application_, **header, deadline_).value_or(Rect()).height;
      view = {view.x, view.y + height, view.width, view.height - height};
    }
    box = box.clipped_to(view);
  }
  return box;
}

bool Hands::reveal(const Raw& node) {
  require_shown(node);
  const auto is_in_view = [&] {
    const Rect whole = box_of(application_, node, deadline_).value_or(Rect());
    const Rect part = visible_box(node);
    return !part.empty() && part.height >= std::min(whole.height, 12) && part.width >= std::min(whole.width, 12);
  };
  if (is_in_view()) return false;
  if (scroll_into_view(application_, node, is_in_view, deadline_)) return true;
  // Qt's item views have no scroll bars to set.
  const Raw* view = node.parent;
  while (view != nullptr && !is_scroller(*view)) view = view->parent;
  const std::optional<Rect> frame = view != nullptr ? box_of(application_, *view, deadline_) : std::nullopt;
  for (std::optional<Rect> last; frame && !is_in_view() && !deadline_.passed();) {
    const std::optional<Rect> box = box_of(application_, node, deadline_);
    if (!box || box->empty() || std::exchange(last, box) == box) break;
    const bool is_beside = box->x >= frame->x + frame->width - 12 || box->x + box->width <= frame->x + 12;
    const int distance = is_beside ? box->centre().x - frame->centre().x : box->centre().y - frame->centre().y;
    const int notches = std::clamp(std::abs(distance) / (3 * std::max(box->height, 20)), 1, 60);
    const Point over =
        projection_of(display_, application_, host_window(node), popover_around(node), deadline_)(*frame).centre();
    display_.require(application_, host_window(node), "the pointer's wheel", deadline_);
    if (!is_clear(node, over)) activate(host_window(node));
    require_clear(node, over);
    input().turn_wheel(over, !is_beside, distance > 0 ? notches : -notches);
    deadline_.within(Millis(30)).await();
  }
  if (!is_in_view()) throw Obstructed(Kind::unreachable, "it cannot be scrolled into view");
  return true;
}

bool Hands::is_clear(const Raw& node, Point point) {
  const x11::Window own = display_.require(application_, host_window(node), "the pointer", deadline_);
  x11::Screen& screen = *display_.screen();
  const xcb_window_t frame = screen.frame_at(point);
  if (frame == own.frame) return own.box.holds(point) && !is_in_popup(node);
  const std::vector<x11::Window> all = screen.windows();
  const auto front = std::ranges::find(all, frame, &x11::Window::frame);
  return front != all.end() && front->is_popup && front->pid == own.pid && is_in_popup(node);
}

void Hands::require_clear(const Raw& node, Point point) {
  if (is_clear(node, point)) return;
  x11::Screen& screen = *display_.screen();
  if (!screen.area().holds(point)) throw Obstructed(Kind::unreachable, "it is off the screen");
  const std::vector<x11::Window> all = screen.windows();
  const auto front = std::ranges::find(all, screen.frame_at(point), &x11::Window::frame);
  throw Obstructed(Kind::covered,
                   front == all.end() || front->title.empty() ? "another window" : "the window " + front->title);
}

Rect Hands::visible_place(const Raw& node) {
  return projection_of(display_, application_, host_window(node), popover_around(node), deadline_)(visible_box(node))
      .clipped_to(display_.screen()->area());
}

Rect Hands::uncover(const Raw& node) {
  require_shown(node);
  const Raw& window = host_window(node);
  const x11::Window own = display_.require(application_, window, "the pointer", deadline_);
  // A click beside an open menu only closes it.
  const Raw* const popup = open_popup();
  if (popup != nullptr && !is_in_popup(node) && popup != &node && node.parent->role() != Role::menubar)
    throw Obstructed(Kind::covered, "an open menu");
  require_no_grab(own, false);
  if (!own.is_viewable) activate(window);
  if (reveal(node) && is_watched_) throw Obstructed();
  x11::Screen& screen = *display_.screen();
  const Rect box = visible_place(node);
  if (box.empty()) throw Obstructed(Kind::unreachable, "it is off the screen");
  if (popup == nullptr && (screen.active() != own.frame || !is_clear(node, box.centre()))) {
    activate(window);
    if (!is_clear(node, box.centre())) screen.request(own.id, {});
  }
  for (const Deadline patience = deadline_.within(raise_patience); !is_clear(node, box.centre()) && !patience.passed();)
    patience.within(state_poll).await();
  require_clear(node, box.centre());
  return box;
}

void Hands::require_no_grab(const x11::Window& own, bool allows_own) {
  x11::Screen& screen = *display_.screen();
  const auto may_grab = [&](const x11::Window& each) {
    return each.is_popup && (each.pid != own.pid || !allows_own) && each.box.clipped_to(screen.area()).width > 1;
  };
  if (open_popup() == nullptr && std::ranges::any_of(screen.windows(), may_grab) && !screen.is_keyboard_free())
    throw Obstructed(Kind::covered, "an open menu or the screen lock, which takes all input");
}

void Hands::activate(const Raw& window) {
  const x11::Window own = display_.require(application_, window, "keys, the pointer or raising a window", deadline_);
  require_no_grab(own, true);
  if (!display_.change(own, {WindowChange::Kind::focus}, deadline_))
    throw Obstructed(Kind::covered, "another window, which the window manager keeps in front");
  // Until the toolkit has heard of it, it drops keys, and says that nothing has the focus.
  for (const Deadline patience = deadline_.within(focus_patience); !patience.passed();
       patience.within(state_poll).await()) {
    if (has_state(application_.ask(window.object, {interfaces::accessible, "GetState"}, deadline_).bits(),
                  State::active))
      break;
  }
}

bool Hands::has_focus(const Raw& node, Millis patience) {
  std::vector<const Raw*> inner;
  first_in(node, [&](const Raw& each) { return inner.push_back(&each), inner.size() > 30; });
  for (const Deadline limit = deadline_.within(patience);; limit.within(state_poll).await()) {
    bool is_focused = false;
    Application::Batch batch(application_, deadline_);
    for (const Raw* each : inner)
      batch.ask(each->object, {interfaces::accessible, "GetState"},
                [&](Message& reply) { is_focused = is_focused || has_state(reply.bits(), State::focused); });
    batch.await();
    if (is_focused || limit.passed()) return is_focused;
  }
}

void Hands::focus(const Raw& node) {
  require_shown(node);
  if (const Raw* const popup = open_popup(); popup != nullptr && popup != &node && !is_in_popup(node)) {
    // A field's own list of suggestions passes keys on to it. A menu does not.
    const bool is_menu = first_in(*popup, [](const Raw& inner) {
                           return inner.role() == Role::menu || inner.role() == Role::menuitem;
                         }) != nullptr;
    if (is_menu || !has_focus(node, Millis(0))) throw Obstructed(Kind::covered, "an open menu");
  }
  if (open_popup() == nullptr) activate(host_window(node));
  if (node.is_window() || node.parent == nullptr || open_popup() == &node || has_focus(node, Millis(0))) return;
  if (first_in(node, [](const Raw& each) { return each.has(State::focusable); }) == nullptr)
    throw Obstructed(Kind::unfocusable);
  if (application_.command(node.object, {interfaces::component, "GrabFocus"}, deadline_) &&
      has_focus(node, focus_patience))
    return;
  // A click does no more than that to a field or a row. Anything else is reached as a keyboard's user would.
  if (node.role() == Role::textbox || is(node.role(), record | table_cell)) {
    input().click(uncover(node).centre(), {});
    if (has_focus(node, focus_patience)) return;
  } else if (application_.toolkit() == Toolkit::gtk4 || application_.toolkit() == Toolkit::qt) {
    // Tab alone is text to an editor.
    const bool is_gtk = application_.toolkit() == Toolkit::gtk4;
    const auto is_editor = [](const Raw& each) {
      return each.role() == Role::textbox && each.has(State::editable) && each.has(State::multi_line);
    };
    if (!is_gtk && first_in(window_of(node), is_editor) != nullptr) throw Obstructed(Kind::unfocusable);
    const Chord next{"Tab", is_gtk ? unsigned{control_key} : 0U};
    for (int count = 0; count < max_tabs && !deadline_.sparing(focus_patience).passed(); ++count) {
      input().press({next});
      application_.catch_up(deadline_);
      if (has_focus(node, Millis(8))) return;
    }
  }
  throw Obstructed(Kind::refused, "it did not take the focus");
}

}  // namespace handrail::atspi
