// Performs a native action through the element's control patterns.
#pragma once

#include "backends/uia/role_mapping.hpp"

namespace handrail::uia {

// As Platform::act().
bool act(os::uia::Client& client, const native::Widget& widget, const native::NativeAction& action, Deadline deadline);

}  // namespace handrail::uia
