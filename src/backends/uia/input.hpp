// Keys and the pointer, as SendInput takes them.
#pragma once

#include "backends/native/platform.hpp"
#include "os/win32.hpp"

namespace handrail::uia {

// Each fails with Code::action_failed if the system does not take all of it.
void send_keys(os::win32::System& system, const std::vector<Chord>& keys, Deadline deadline);
void send_pointer(os::win32::System& system, const std::vector<PointerEvent>& events);
void send_wheel(os::win32::System& system, Point at, bool vertical, int pixels);

}  // namespace handrail::uia
