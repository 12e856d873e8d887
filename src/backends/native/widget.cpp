#include "backends/native/widget.hpp"

#include "base/text.hpp"

namespace handrail::native {

const WindowTree* Capture::front() const {
  const WindowTree* best = nullptr;
  const auto rank = [](const Window& each) {
    return std::tuple(each.is_modal && !each.is_blocked, each.info.focused, each.info.layer);
  };
  for (const WindowTree& each : trees) {
    if (each.window.kind == Window::Kind::normal && (best == nullptr || rank(each.window) > rank(best->window)))
      best = &each;
  }
  return best;
}

void link_parents(Capture& capture) {
  std::vector<Widget*> pending;
  for (WindowTree& tree : capture.trees) pending.push_back(&tree.root);
  while (!pending.empty()) {
    Widget* const widget = pending.back();
    pending.pop_back();
    for (Widget& child : widget->children) {
      child.parent = widget;
      child.is_hidden = child.is_hidden || widget->is_hidden;
      pending.push_back(&child);
    }
  }
}

std::string window_id(Hash key, int pid) { return fmt::format("w-{:08x}", mix(key, static_cast<Hash>(pid)) >> 32U); }

std::string plain_name(std::string_view name) {
  std::string plain;
  while (!name.empty()) {
    const char32_t c = take_character(name);
    if (c != 0x200E && c != 0x200F && (c < 0x202A || c > 0x202E) && (c < 0x2066 || c > 0x2069))
      append_character(plain, c);
  }
  return plain;
}

}  // namespace handrail::native
