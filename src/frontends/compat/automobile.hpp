// AutoMobile's accessibilityFocus and the reads beside it, translated to commands. docs/android.md has their shapes.
#pragma once

#include "frontends/output.hpp"

namespace handrail::automobile {

// Each gives a failure as the member `error` of its result.
JsonObject accessibility_focus(const JsonObject& arguments, const Dispatch& dispatch);
JsonObject current_focus(const JsonObject& arguments, const Dispatch& dispatch);
JsonObject traversal_order(const JsonObject& arguments, const Dispatch& dispatch);
JsonObject observe(const JsonObject& arguments, const Dispatch& dispatch);

}  // namespace handrail::automobile
