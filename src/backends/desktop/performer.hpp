// Carries out a primitive: by an accessibility action if there is one, and else by input.
#pragma once

#include "backends/desktop/scene.hpp"

namespace handrail::desktop {

Outcome perform(Scene& scene, const ActionTarget& target, const Primitive& primitive, Deadline deadline);

}  // namespace handrail::desktop
