// Keys and the pointer, as Quartz events.
#pragma once

#include "backends/input.hpp"
#include "os/ax.hpp"

namespace handrail::ax {

void post_keys(const os::ax::System& system, const std::vector<Chord>& keys);
void post_pointer(const os::ax::System& system, const PointerEvent& pointer);
void post_wheel(const os::ax::System& system, Point at, bool vertical, int pixels);

}  // namespace handrail::ax
