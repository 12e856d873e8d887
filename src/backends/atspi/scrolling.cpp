#include "backends/atspi/scrolling.hpp"

#include <algorithm>
#include <cmath>

#include "backends/atspi/display.hpp"

namespace handrail::atspi {
namespace {

constexpr double screenful = 0.85;
// GTK 4 moves its widgets with the next frame.
constexpr Millis frame_time{40};

int whole(double number) { return static_cast<int>(std::lround(std::clamp(number, -2e9, 2e9))); }

double set_bar(Application& application, const Raw& bar, double value, Deadline deadline) {
  application.command(
      bar.object, assignment(interfaces::value, "CurrentValue", std::clamp(value, bar.range->least, bar.range->most)),
      deadline);
  if (application.toolkit() == Toolkit::gtk4) deadline.within(frame_time).await();
  return application.ask(bar.object, property(interfaces::value, "CurrentValue"), deadline).number();
}

int length_of(Rect box, bool vertical) { return vertical ? box.height : box.width; }

}  // namespace

bool is_scroller(const Raw& node) {
  return node.native == Native::scroll_pane || node.role() == Role::document ||
         (node.offers_any(has_table) && node.columns > 0) || scroll_bar_of(node, true) != nullptr ||
         scroll_bar_of(node, false) != nullptr;
}

const Raw* scroller_for(Application& application, const Raw& node, bool vertical, Deadline deadline) {
  const Raw* by_wheel = nullptr;
  for (const Raw* at = &node; at != nullptr; at = at->parent) {
    if (scroll_bar_of(*at, vertical) != nullptr) return at;
    if (at->native == Native::scroll_pane) return by_wheel != nullptr ? at : nullptr;
    if (by_wheel == nullptr && is_scroller(*at)) by_wheel = at;
    if (by_wheel != nullptr && application.toolkit() == Toolkit::qt) break;
  }
  if (by_wheel != nullptr) return by_wheel;
  const Raw* largest = nullptr;
  std::pair<bool, long long> best{};
  first_in(node, [&](const Raw& inner) {
    if (!is_scroller(inner)) return false;
    const Rect box = box_of(application, inner, deadline).value_or(Rect());
    const std::pair rank(scroll_bar_of(inner, vertical) != nullptr, static_cast<long long>(box.width) * box.height);
    if (rank > best) largest = &inner;
    best = std::max(best, rank);
    return false;
  });
  return largest;
}

ScrollPosition move_bar(Application& application, const Raw& scroller, const Scroll& scroll, Deadline deadline) {
  const Raw& bar = *scroll_bar_of(scroller, scroll.vertical);
  const auto [before, least, most] = *bar.range;
  const int view = length_of(box_of(application, scroller, deadline).value_or(Rect()), scroll.vertical);
  const double now = set_bar(application, bar,
                             before + scroll.sign * (scroll.pixels != 0 ? scroll.pixels : view * screenful), deadline);
  return {whole(std::abs(now - before)), whole(now - least), whole(most - least)};
}

bool scroll_into_view(Application& application, const Raw& node, const std::function<bool()>& is_in_view,
                      Deadline deadline) {
  constexpr std::uint32_t anywhere = 6;
  if (application.toolkit() == Toolkit::chromium || application.toolkit() == Toolkit::other ||
      node.scroller != nullptr) {
    if (application.toolkit() != Toolkit::qt &&
        application.command(node.object, {interfaces::component, "ScrollTo", {anywhere}}, deadline)) {
      for (const Deadline patience = deadline.within(10 * frame_time); !patience.passed();
           patience.within(frame_time).await()) {
        if (is_in_view()) return true;
      }
    }
  }
  for (const Raw* outer = node.parent; outer != nullptr; outer = outer->parent) {
    for (const bool vertical : {true, false}) {
      const Raw* const bar = scroll_bar_of(*outer, vertical);
      const std::optional<Rect> view = bar != nullptr ? box_of(application, *outer, deadline) : std::nullopt;
      if (!view || view->empty()) continue;
      double value = bar->range->now;
      std::optional<Rect> box = box_of(application, node, deadline);
      // GTK 3 gives no box for what is out of view, so it is sought a screenful at a time.
      for (double next = bar->range->least;
           !box && !deadline.passed() && next - length_of(*view, vertical) < bar->range->most;
           next += length_of(*view, vertical) * screenful) {
        value = set_bar(application, *bar, next, deadline);
        box = box_of(application, node, deadline);
      }
      if (!box) {
        set_bar(application, *bar, bar->range->now, deadline);
        continue;
      }
      set_bar(application, *bar,
              value + (vertical ? box->centre().y - view->centre().y : box->centre().x - view->centre().x), deadline);
      if (is_in_view()) return true;
    }
  }
  return false;
}

}  // namespace handrail::atspi
