#include "backends/android/screen.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::android {

bool Widget::offers(Action action) const {
  if (actions.empty()) return false;
  const std::string word = " " + std::to_string(static_cast<int>(action)) + " ";
  return actions.starts_with(std::string_view(word).substr(1)) || contains(actions, word);
}

std::optional<NodeIndex> Screen::find(std::uint32_t number) const {
  const auto found = std::ranges::find(widgets, number, &Widget::number);
  return found == widgets.end() ? std::nullopt : std::optional<NodeIndex>(found - widgets.begin());
}

std::vector<NodeIndex> Screen::children_of(NodeIndex at) const {
  std::vector<NodeIndex> children;
  for (NodeIndex child = at + 1; child < widgets[at].end; child = widgets[child].end) children.push_back(child);
  return children;
}

AndroidView view_of(const Screen& screen, NodeIndex at) {
  const Widget& widget = screen[at];
  const Rect box = widget.box.value_or(Rect());
  const auto has = [&](Trait trait) { return if_set(widget.is(trait)); };
  return {{box.x, box.y, box.x + box.width, box.y + box.height},
          widget.secret_length != 0 ? secret_mask : widget.text,
          widget.description,
          widget.id,
          widget.class_name,
          widget.package,
          has(Trait::clickable),
          has(Trait::long_clickable),
          if_set(!widget.is(Trait::disabled)),
          has(Trait::focusable),
          has(Trait::focused),
          has(Trait::scrollable),
          has(Trait::checkable),
          has(Trait::checked),
          has(Trait::selected),
          has(Trait::password),
          if_set(widget.number == screen.cursor)};
}

}  // namespace handrail::android
