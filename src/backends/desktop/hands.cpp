#include "backends/desktop/hands.hpp"

#include <tuple>

#include "backends/desktop/naming.hpp"

namespace handrail::desktop {
namespace {

using Kind = Obstacle::Kind;

constexpr Millis raise_patience{1500};
constexpr Millis state_patience{500};
constexpr Millis state_poll{15};
constexpr int min_shown_side = 12;

bool is_done(const Window* now, const WindowChange& change) {
  using Change = WindowChange::Kind;
  if (now == nullptr || change.kind == Change::close) return now == nullptr && change.kind == Change::close;
  const Rect box = now->info.bounds.value_or(Rect());
  if (change.kind == Change::focus) return now->info.is_shown && now->info.focused;
  if (change.kind == Change::minimize) return !now->info.is_shown;
  if (change.kind == Change::move) return box.x == change.x && box.y == change.y;
  if (change.kind == Change::resize) return box.width == change.x && box.height == change.y;
  return now->info.is_shown && now->is_maximized == (change.kind == Change::maximize);
}

bool is_menu(const Widget& widget) {
  const bool is_choices =
      widget.role == Role::listbox && widget.parent != nullptr && widget.parent->role == Role::combobox;
  return !widget.is_hidden && (widget.role == Role::menu || is_choices);
}

Rect visible_part(const Widget& widget, Rect box) {
  // A menu may reach beyond what it hangs from.
  for (const Widget* outer = &widget; outer != nullptr && !is_menu(*outer); outer = outer->parent) {
    if (outer != &widget && (outer->has(scrollable) || outer->parent == nullptr)) box = box.clipped_to(outer->box);
  }
  return box;
}

bool is_in_view(const Widget& widget) {
  const Rect part = visible_part(widget, widget.box);
  return !part.empty() && part.height >= std::min(widget.box.height, min_shown_side) &&
         part.width >= std::min(widget.box.width, min_shown_side);
}

bool has_focus(const Widget& widget) {
  return first_in(widget, [](const Widget& each) { return each.has(focused); }) != nullptr;
}

}  // namespace

bool change_window(Platform& platform, const AppInfo& app, const Window& window, const WindowChange& change,
                   Deadline deadline) {
  const auto holds = [&] {
    const std::vector<Window> all = platform.windows(app, deadline);
    const auto now = std::ranges::find(all, window.info.id, [](const Window& each) { return each.info.id; });
    return is_done(now == all.end() ? nullptr : &*now, change);
  };
  if (holds()) return true;
  platform.request(window, change, deadline);
  for (const Deadline patience = deadline.within(raise_patience); !holds(); patience.within(state_poll).await()) {
    if (patience.passed()) return false;
  }
  return true;
}

const Widget& Hands::again(const Source& source) {
  latest_ = scene_.read(false, deadline_);
  for (const Surface& surface : latest_) {
    if (surface.window.info.id != source.surface->window.info.id) continue;
    const Widget* const now =
        first_in(surface.root, [&](const Widget& each) { return each.key == source.widget->key; });
    if (now != nullptr && now->role == source.widget->role &&
        (now->name == source.widget->name || now->parent == nullptr))
      return *now;
  }
  throw Obstructed();
}

const Widget* Hands::open_menu() const {
  for (const Surface& surface : scene_.surfaces()) {
    if (const Widget* const menu = first_in(surface.root, is_menu)) return menu;
  }
  return nullptr;
}

bool Hands::is_in_menu(const Source& source) const {
  const Widget* outer = source.widget;
  while (outer != nullptr && !is_menu(*outer)) outer = outer->parent;
  return outer != nullptr || source.surface->window.kind != Window::Kind::normal;
}

const Window& Hands::host_of(const Source& source) const {
  return source.surface->window.kind == Window::Kind::normal ? source.surface->window : scene_.front().window;
}

void Hands::activate(const Window& window) {
  if (!change_window(platform_, scene_.app(), window, {WindowChange::Kind::focus}, deadline_))
    throw Obstructed(Kind::covered, "another window, which the system keeps in front");
}

void Hands::raise_application() {
  const auto is_usable = [](const Window& each) { return each.kind == Window::Kind::normal && each.info.is_shown; };
  if (open_menu() == nullptr && std::ranges::any_of(scene_.windows(), is_usable)) activate(scene_.front().window);
}

bool Hands::reveal(const Source& source) {
  if (source.widget->is_hidden) reject_hidden();
  const Widget& widget = again(source);
  if (is_in_view(widget)) return false;
  if (!platform_.act(widget, {Deed::Kind::reveal}, deadline_)) {
    for (const Widget* outer = widget.parent; outer != nullptr && !widget.box.empty(); outer = outer->parent) {
      const Point off{widget.box.centre().x - outer->box.centre().x, widget.box.centre().y - outer->box.centre().y};
      for (const auto& [axis, kind, distance] : {std::tuple(outer->down, Deed::Kind::scroll_down_to, off.y),
                                                 {outer->across, Deed::Kind::scroll_across_to, off.x}}) {
        if (axis.extent > 0)
          platform_.act(*outer,
                        {kind, "", std::clamp(axis.share + static_cast<double>(distance) / axis.extent, 0.0, 1.0)},
                        deadline_);
      }
      if (outer->has(scrollable)) break;
    }
  }
  for (const Deadline patience = deadline_.within(state_patience); !is_in_view(again(source));
       patience.within(state_poll).await()) {
    if (patience.passed()) throw Obstructed(Kind::unreachable, "it cannot be scrolled into view");
  }
  return true;
}

Point Hands::point_of(const Source& source, bool at_opener) {
  const Widget& widget = again(source);
  const Rect box = visible_part(widget, at_opener && !widget.opener.empty() ? widget.opener : widget.box);
  if (box.empty()) throw Obstructed(Kind::unreachable, "it is out of view");
  Point point = box.centre();
  // The label of a check box is not all of its box.
  if (widget.has(checkable) && widget.role != Role::button) point.x = box.x + std::min(box.width, box.height) / 2;
  const auto reaches = [&](const Window& window) { return platform_.is_clear(window, point); };
  const auto is_popup_there = [&](const Window& window) {
    return window.kind == Window::Kind::popup && reaches(window);
  };
  if (!reaches(source.surface->window) &&
      !(is_in_menu(source) && std::ranges::any_of(scene_.windows(), is_popup_there)))
    throw Obstructed(Kind::covered, "another window");
  return point;
}

Point Hands::uncover(const Source& source, bool at_opener) {
  if (source.widget->is_hidden) reject_hidden();
  // A click beside an open menu only closes it.
  if (open_menu() != nullptr && !is_in_menu(source)) throw Obstructed(Kind::covered, "an open menu");
  if (open_menu() == nullptr) activate(host_of(source));
  if (reveal(source) && is_watched_) throw Obstructed();
  return point_of(source, at_opener);
}

void Hands::click(Point point, const Click& click) {
  platform_.move_pointer(point, false);
  for (Click each = click; const int count : {1, 2, 3}) {
    each.count = count;
    if (count > click.count) break;
    platform_.set_button(point, each, true);
    platform_.set_button(point, each, false);
  }
}

void Hands::focus(const Source& source) {
  const Widget& widget = *source.widget;
  if (widget.is_hidden) reject_hidden();
  const Widget* const menu = open_menu();
  const bool is_whole = widget.parent == nullptr;
  const bool is_opener = menu != nullptr && menu->parent == &widget;
  if (menu != nullptr && !is_whole && !is_opener && !is_in_menu(source) &&
      (menu->role == Role::menu || !has_focus(widget)))
    throw Obstructed(Kind::covered, "an open menu");
  // Raising a window would close its menu, which has the keys if its application is in front.
  const bool is_in_front = std::ranges::any_of(platform_.windows(scene_.app(), deadline_),
                                               [](const Window& each) { return each.info.focused; });
  if (menu == nullptr || !is_in_front) activate(host_of(source));
  if (is_whole || is_opener || has_focus(again(source))) return;
  const auto takes_focus = [&] {
    for (const Deadline patience = deadline_.within(state_patience); !patience.passed();
         patience.within(state_poll).await()) {
      if (has_focus(again(source))) return true;
    }
    return false;
  };
  const bool was_asked = platform_.act(widget, {Deed::Kind::focus}, deadline_);
  if (was_asked && takes_focus()) return;
  // A click does no more than that to a field or a row.
  if (!widget.has(editable) && !is(widget.role, record | table_cell))
    throw Obstructed(was_asked ? Kind::refused : Kind::unfocusable, "it did not take the focus");
  click(uncover(source), {});
  if (!takes_focus() && !again(source).has(selected)) throw Obstructed(Kind::refused, "it did not take the focus");
}

}  // namespace handrail::desktop
