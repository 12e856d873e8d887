#include "backends/native/element_ids.hpp"

#include <algorithm>

namespace handrail::native {
namespace {

constexpr std::uint32_t parts = 3;

}  // namespace

Handle ElementIds::Document::handle_of(const Widget& widget) {
  const Hash holder = widget.holder != 0 || widget.parent == nullptr ? widget.holder : widget.parent->key;
  const unsigned bit = 1U << (widget.is_wrapper ? parts : widget.part);
  Hash key = widget.key;
  // A provider may give two elements one key.
  while (!widget.is_wrapper && (known_[key].parts_seen & bit) != 0) key = mix(key, holder + 1);
  Known& known = known_[key];
  known = {known.number != 0 ? known.number : ++last_number_, holder, known.parts_seen | bit};
  return {number_, parts * known.number + widget.part};
}

void ElementIds::Document::hide(const Widget& widget) {
  if (const auto found = known_.find(widget.key); found != known_.end()) found->second.is_hidden = true;
}

void ElementIds::Document::finish(TreeBuilder& builder, bool is_complete) {
  std::vector<Hash> gone;
  for (const auto& [key, known] : known_) {
    const Known* outer = &known;
    for (int level = 0; outer != nullptr && outer->parts_seen == 0 && !outer->is_hidden && level < max_widget_depth;
         ++level) {
      const auto found = known_.find(outer->holder);
      outer = found == known_.end() ? nullptr : &found->second;
    }
    if (outer != nullptr && outer->is_hidden) {
      for (std::uint32_t part = 0; part < parts; ++part) builder.add_hidden({number_, parts * known.number + part});
    } else if (known.parts_seen == 0 && is_complete) {
      gone.push_back(key);
    }
  }
  for (const Hash key : gone) known_.erase(key);
  for (auto& entry : known_) entry.second = {entry.second.number, entry.second.holder};
}

void ElementIds::keep_only(const std::vector<Window>& open) {
  std::erase_if(documents_, [&](const auto& entry) {
    return std::ranges::none_of(open, [&](const Window& each) { return each.info.id == entry.first; });
  });
}

std::optional<Hash> ElementIds::key_of(Handle handle) const {
  for (const auto& [id, document] : documents_) {
    for (const auto& [key, known] : document.known_) {
      if (document.number_ == handle.document && known.number == handle.element / parts) return key;
    }
  }
  return std::nullopt;
}

}  // namespace handrail::native
