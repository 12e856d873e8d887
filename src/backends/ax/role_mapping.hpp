// What an element's attributes mean in the common model.
#pragma once

#include "backends/ax/object.hpp"
#include "backends/native/platform.hpp"

namespace handrail::ax {

// NOLINTBEGIN(bugprone-macro-parentheses)
// clang-format off
#define HANDRAIL_AX_ATTRIBUTES(X) \
  X(Role) X(Subrole) X(Title) X(Description) X(TitleUIElement) X(Help) X(Value) X(PlaceholderValue) X(Identifier) \
  X(URL) X(Enabled) X(Focused) X(Selected) X(Expanded) X(Disclosing) X(DisclosureLevel) X(Required) X(Visible) \
  X(MinValue) X(MaxValue) X(Orientation) X(MenuItemMarkChar) X(Position) X(Size) X(Children) X(VisibleRows) \
  X(SelectedRows) X(SelectedChildren)
// clang-format on
#define HANDRAIL_AX_ATTRIBUTE(name) name,
enum class Attribute : std::uint8_t { HANDRAIL_AX_ATTRIBUTES(HANDRAIL_AX_ATTRIBUTE) };
// NOLINTEND(bugprone-macro-parentheses)

std::span<const char* const> attribute_names();

struct Attributes {
  std::vector<Object> values;  // In the order of `Attribute`.

  const Object& operator[](Attribute attribute) const { return values[static_cast<std::size_t>(attribute)]; }
};

// Without its key, its element or its children. `outer` is its parent.
native::Widget widget_of(const Attributes& attributes, const native::Widget* outer);
Rect box_of(const Object& position, const Object& size);

inline const Object& element_of(const std::shared_ptr<void>& native) {
  return *static_cast<const Object*>(native.get());
}

}  // namespace handrail::ax
