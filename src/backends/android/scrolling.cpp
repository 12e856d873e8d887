#include "backends/android/scrolling.hpp"

#include <algorithm>
#include <map>

#include "backends/android/agent.hpp"
#include "backends/android/aim.hpp"
#include "base/text.hpp"
#include "model/hash.hpp"

namespace handrail::android {
namespace {

// Slow enough not to fling.
constexpr Millis swipe_time{700};

bool is_vertical(const Screen& screen, NodeIndex at) {
  const Widget& widget = screen[at];
  if (widget.offers(Action::scroll_up) || widget.offers(Action::scroll_down)) return true;
  if (widget.offers(Action::scroll_left) || widget.offers(Action::scroll_right)) return false;
  if (contains(widget.short_class(), "Horizontal") || contains(widget.short_class(), "Pager")) return false;
  const std::vector<NodeIndex> children = screen.children_of(at);
  const auto top_of = [&](NodeIndex child) { return screen[child].box.value_or(Rect()).y; };
  return children.size() < 2 || widget.short_class() == "WebView" ||
         top_of(children.front()) != top_of(children.back());
}

std::optional<NodeIndex> scroller_for(const Screen& screen, std::optional<NodeIndex> at, bool vertical) {
  std::optional<NodeIndex> best;
  const auto area = [&](NodeIndex each) {
    const Rect box = screen[each].box.value_or(Rect());
    // Floating windows come before those under them.
    return std::pair(screen.windows[screen[each].window].kind == Window::Kind::floating, 1LL * box.width * box.height);
  };
  for (NodeIndex each = 0; each < screen.widgets.size(); ++each) {
    const Widget& widget = screen[each];
    // A spinner's scrolling changes its choice.
    if (!widget.is(Trait::scrollable) || !widget.shows() || widget.short_class() == "Spinner") continue;
    if (at && !screen.encloses(each, *at)) continue;
    const bool goes_both_ways = widget.short_class() == "WebView";
    if ((goes_both_ways || is_vertical(screen, each) == vertical) && (at || !best || area(each) >= area(*best)))
      best = each;
  }
  return best;
}

// The start and end of each view inside a scroller whose text is unique.
std::map<Hash, std::optional<std::pair<int, int>>> marks_in(const Screen& screen, const Widget& scroller,
                                                            bool vertical) {
  std::map<Hash, std::optional<std::pair<int, int>>> marks;
  for (const Widget& widget : screen.widgets) {
    const Rect box = widget.box.value_or(Rect());
    const bool is_inside = widget.shows() && box.clipped_to(scroller.box.value_or(Rect())) == box;
    if (!is_inside || (widget.text.empty() && widget.description.empty())) continue;
    const auto edges = vertical ? std::pair(box.y, box.y + box.height) : std::pair(box.x, box.x + box.width);
    const auto [mark, is_new] = marks.try_emplace(mix(hash_of(widget.text), hash_of(widget.description)), edges);
    if (!is_new) mark->second.reset();
  }
  return marks;
}

// Android reports no scroll position, so this compares the views before and after.
int distance_between(const Screen& before, const Screen& after, const Widget& scroller, const Scroll& how) {
  const auto was = marks_in(before, scroller, how.vertical);
  const auto now = marks_in(after, scroller, how.vertical);
  int distance = 0;
  std::size_t kept = 0;
  for (const auto& [words, edges] : was) {
    const auto found = now.find(words);
    if (found == now.end()) continue;
    ++kept;
    if (!edges || !found->second) continue;
    // Boxes are clipped at the scroller's edge, so one edge of a box may seem to have moved less.
    const int start = (edges->first - found->second->first) * how.sign;
    const int end = (edges->second - found->second->second) * how.sign;
    if (start == end) distance = std::max(distance, start);
  }
  const bool has_moved = 2 * kept < std::max(was.size(), now.size()) ||
                         (kept != 0 && was != now && kept == was.size() && kept == now.size());
  return distance == 0 && has_moved ? -1 : distance;
}

void swipe(Transport& transport, const Screen& screen, NodeIndex at, const Scroll& how, Deadline deadline) {
  const Rect box = screen[at].box.value_or(Rect());
  // The edges belong to the system's own gestures.
  const int room = (how.vertical ? box.height : box.width) * 6 / 10;
  // A shorter stroke would be a tap.
  const int shortest =
      std::min(room, std::max(24, screen[screen.windows.front().root].box.value_or(Rect()).width / 20));
  const int length = (how.pixels == 0 ? room : std::clamp(how.pixels, shortest, room)) * how.sign;
  Touch touch{.from = box.centre(), .travel = swipe_time};
  (how.vertical ? touch.from.y : touch.from.x) += length / 2;
  (how.vertical ? touch.to.y : touch.to.x) -= length - length / 2;
  const std::optional<NodeIndex> cover = cover_at(screen, at, touch.from);
  if (cover && screen[*cover].window != screen[at].window)
    throw Obstructed(Obstacle::Kind::unreachable, "the keyboard or another window lies over it");
  transport.touch(touch, deadline);
}

}  // namespace

ScrollPosition scroll(Transport& transport, const Screen& screen, std::optional<NodeIndex> at, const Scroll& how,
                      Deadline deadline) {
  const std::optional<NodeIndex> scroller = scroller_for(screen, at, how.vertical);
  if (!scroller) return {.extent = -1};
  const Widget& widget = screen[*scroller];
  const bool goes_on = how.sign > 0;
  Action action = how.vertical ? (goes_on ? Action::scroll_down : Action::scroll_up)
                               : (goes_on ? Action::scroll_right : Action::scroll_left);
  if (!widget.offers(action)) action = goes_on ? Action::scroll_forward : Action::scroll_backward;
  Agent* const agent = transport.agent();
  bool has_moved = false;
  if (agent != nullptr && !widget.offers(action)) return {.extent = -1};
  if (agent != nullptr && how.pixels == 0) {
    has_moved = agent->act(widget, action, nullptr, deadline) && transport.await_change(deadline);
  } else {
    swipe(transport, screen, *scroller, how, deadline);
  }
  transport.settle(deadline.reserving(Millis(2000)));
  const int distance = distance_between(screen, transport.read(deadline), widget, how);
  return {.moved = distance == 0 && has_moved ? -1 : distance, .extent = -1};
}

}  // namespace handrail::android
