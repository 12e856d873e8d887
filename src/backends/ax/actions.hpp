// Performs a native action through the element's actions and settable attributes.
#pragma once

#include "backends/ax/role_mapping.hpp"

namespace handrail::ax {

// As Platform::act().
bool act(const native::Widget& widget, const native::NativeAction& action);

// False, with nothing sent, unless the element offers that action, or lets that attribute be set.
bool perform(const Object& element, std::string_view action);
bool assign(const Object& element, const char* attribute, const Object& value);

}  // namespace handrail::ax
