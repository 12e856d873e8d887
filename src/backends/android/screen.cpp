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

JsonObject native_json(const Screen& screen, NodeIndex at) {
  const Widget& widget = screen[at];
  const Rect box = widget.box.value_or(Rect());
  JsonObject json;
  json["bounds"] = {{"left", box.x}, {"top", box.y}, {"right", box.x + box.width}, {"bottom", box.y + box.height}};
  for (const auto& [name, text] : {std::pair("text", widget.secret_length != 0 ? secret_mask : widget.text),
                                   {"content-desc", widget.description},
                                   {"resource-id", widget.id},
                                   {"class", widget.class_name},
                                   {"package", widget.package}}) {
    if (!text.empty()) json[name] = text;
  }
  for (const auto& [name, holds] : {std::pair("clickable", widget.is(Trait::clickable)),
                                    {"long-clickable", widget.is(Trait::long_clickable)},
                                    {"enabled", !widget.is(Trait::disabled)},
                                    {"focusable", widget.is(Trait::focusable)},
                                    {"focused", widget.is(Trait::focused)},
                                    {"scrollable", widget.is(Trait::scrollable)},
                                    {"checkable", widget.is(Trait::checkable)},
                                    {"checked", widget.is(Trait::checked)},
                                    {"selected", widget.is(Trait::selected)},
                                    {"password", widget.is(Trait::password)},
                                    {"accessibility-focused", widget.number == screen.cursor}}) {
    if (holds) json[name] = true;
  }
  return json;
}

}  // namespace handrail::android
