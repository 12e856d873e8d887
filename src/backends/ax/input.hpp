// Keys and the pointer, as Quartz events.
#pragma once

#include "engine/backend.hpp"
#include "os/ax.hpp"

namespace handrail::ax {

void post_keys(const os::ax::System& system, const std::vector<Chord>& keys);
void post_move(const os::ax::System& system, Point to, bool is_dragging);
void post_button(const os::ax::System& system, Point at, const Click& click, bool is_down);
void post_wheel(const os::ax::System& system, Point at, bool vertical, int pixels);

}  // namespace handrail::ax
