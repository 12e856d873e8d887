// Delivers primitives: by an accessibility action where the element has one that means it, else by keys or the pointer.
#pragma once

#include "backends/atspi/hands.hpp"
#include "backends/atspi/shaper.hpp"

namespace handrail::atspi {

// The last capture.
struct Scene {
  RawTree raw;
  std::vector<Source> sources;

  // Fails with Code::stale_ref.
  const Source& source_of(Handle handle) const;
};

Outcome perform(Display& display, Application& application, Scene& scene, const ActionTarget& target,
                const Primitive& primitive, Deadline deadline);

}  // namespace handrail::atspi
