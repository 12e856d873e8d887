// The primitives on Android: an accessibility action where the agent runs and the view offers one, else a finger or
// keys.
#pragma once

#include "backends/android/link.hpp"
#include "backends/android/scene.hpp"

namespace handrail::android {

// `scene` must be the link's latest capture. Adds to `notes` what the caller should know of how it was done.
Outcome perform(Link& link, const Scene& scene, const ActionTarget& target, const Primitive& primitive,
                std::vector<Event>& notes, Deadline deadline);

}  // namespace handrail::android
