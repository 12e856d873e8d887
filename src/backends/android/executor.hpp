// Primitives on Android: an accessibility action if the agent runs and the view offers one, else touches or keys.
#pragma once

#include "backends/android/capture.hpp"
#include "backends/android/transport.hpp"

namespace handrail::android {

// `capture` must be the transport's latest. Adds to `notes` what the caller should know about how it was done.
Outcome perform(Transport& transport, const Capture& capture, const ActionTarget& target, const Primitive& primitive,
                std::vector<Event>& notes, Deadline deadline);

}  // namespace handrail::android
