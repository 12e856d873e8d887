#include "backends/atspi/handles.hpp"

#include <algorithm>

namespace handrail::atspi {
namespace {

Hash key_of(const Object& object) { return mix(hash_of(object.peer), hash_of(object.path)); }

}  // namespace

Handle Handles::Window::handle_of(const Object& object, const Object& parent, Part part) {
  Known& known = known_[key_of(object)];
  if (known.number == 0) known = {object, ++last_number_};
  known.parent = key_of(parent);
  known.seen = Seen::shown;
  return {document_, parts * known.number + static_cast<std::uint32_t>(part)};
}

void Handles::Window::hide(const Object& object) {
  if (const auto found = known_.find(key_of(object)); found != known_.end()) found->second.seen = Seen::hidden;
}

void Handles::Window::finish(TreeBuilder& builder, bool is_complete) {
  std::vector<Hash> gone;
  for (const auto& [key, known] : known_) {
    const Known* outer = &known;
    for (std::size_t level = 0; outer != nullptr && outer->seen == Seen::no && level < max_tree_depth; ++level) {
      const auto found = known_.find(outer->parent);
      outer = found == known_.end() ? nullptr : &found->second;
    }
    if (outer != nullptr && outer->seen == Seen::hidden) {
      for (std::uint32_t part = 0; part < parts; ++part) builder.conceal({document_, parts * known.number + part});
    } else if (known.seen == Seen::no && is_complete) {
      gone.push_back(key);
    }
  }
  for (const Hash key : gone) known_.erase(key);
  for (auto& entry : known_) entry.second.seen = Seen::no;
}

std::optional<Object> Handles::Window::object_of(Handle handle) const {
  if (handle.document != document_) return std::nullopt;
  const auto found =
      std::ranges::find(known_, handle.element / parts, [](const auto& entry) { return entry.second.number; });
  return found == known_.end() ? std::nullopt : std::optional(found->second.object);
}

void Handles::keep_windows(const std::vector<Object>& open) {
  std::erase_if(windows_, [&](const auto& entry) { return std::ranges::count(open, entry.first, &Object::path) == 0; });
}

std::optional<Object> Handles::object_of(Handle handle) const {
  for (const auto& entry : windows_) {
    if (auto object = entry.second.object_of(handle)) return object;
  }
  return std::nullopt;
}

}  // namespace handrail::atspi
