// What a cached element's properties mean in the common model.
#pragma once

#include "backends/native/platform.hpp"
#include "os/uia.hpp"

namespace handrail::uia {

using os::uia::Element;
using os::uia::ElementPtr;
using os::uia::Property;

std::span<const Property> all_properties();

// Without its children. `outer` is its parent.
native::Widget widget_of(const ElementPtr& element, const native::Widget* outer);

// The type's default where the element has no such property.
template <class Type>
Type cached(const Element& element, Property property) {
  const os::uia::Value value = element.cached(property);
  return std::holds_alternative<Type>(value) ? std::get<Type>(value) : Type();
}

// Edit controls end their lines with a carriage return, with or without a line feed.
std::string with_line_feeds(const std::string& text);

}  // namespace handrail::uia
