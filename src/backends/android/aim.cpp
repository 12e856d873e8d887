#include "backends/android/aim.hpp"

namespace handrail::android {
namespace {

bool lies_above(const Screen& screen, NodeIndex other, NodeIndex at) {
  if (screen.encloses(at, other)) return true;
  NodeIndex ours = at;
  while (!screen.encloses(screen[ours].parent, other)) ours = screen[ours].parent;
  NodeIndex theirs = other;
  while (screen[theirs].parent != screen[ours].parent) theirs = screen[theirs].parent;
  if (screen[theirs].drawing_order != screen[ours].drawing_order)
    return screen[theirs].drawing_order > screen[ours].drawing_order;
  // Children come sorted by their place, so only size tells a backdrop. Flutter's comes last, and has a label.
  const Rect box = screen[at].box.value_or(Rect());
  const Widget& widget = screen[other];
  const bool is_larger = widget.box != box && box.clipped_to(widget.box.value_or(Rect())) == box;
  const bool is_scrim = widget.short_class() == "View" && !widget.description.empty() && widget.end == other + 1;
  return !is_larger || (other > at && !is_scrim);
}

}  // namespace

std::optional<NodeIndex> cover_at(const Screen& screen, NodeIndex at, Point point) {
  const Window& own = screen.windows[screen[at].window];
  const auto is_there = [&](NodeIndex other) {
    return screen[other].shows() && screen[other].box.value_or(Rect()).holds(point);
  };
  for (NodeIndex other = 0; other < screen.widgets.size(); ++other) {
    const Widget& widget = screen[other];
    if (!is_there(other) || screen.encloses(other, at)) continue;
    const Window& window = screen.windows[widget.window];
    if (&window == &own) {
      if (widget.takes_clicks() && lies_above(screen, other, at)) return other;
    } else if (window.layer != own.layer ? window.layer > own.layer : &window > &own) {
      // The keyboard's and the system's windows are larger than what they show.
      const bool is_solid = window.kind == Window::Kind::floating || window.kind == Window::Kind::application ||
                            (window.kind == Window::Kind::keyboard && window.box.value_or(Rect()).holds(point));
      if (is_solid || widget.takes_clicks() || !widget.description.empty() || !widget.text.empty()) return other;
    }
  }
  return std::nullopt;
}

std::vector<Point> points_in(const Rect& box) {
  std::vector<Point> points;
  for (const int down : {4, 1, 7}) {
    for (const int across : {4, 1, 7})
      points.push_back({box.x + box.width * across / 8, box.y + box.height * down / 8});
  }
  return points;
}

}  // namespace handrail::android
