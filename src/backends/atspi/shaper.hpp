// Builds the common tree from an application's objects. Where a toolkit's structure differs from ARIA's (flat trees,
// tables without rows, pages inside their tabs), it is rebuilt here.
#pragma once

#include "backends/atspi/raw.hpp"

namespace handrail::atspi {

// What a node of the tree stands for.
struct Source {
  Handle handle;
  const Raw* raw = nullptr;
  const Raw* opener = nullptr;  // What expands it, where that is another object.
  Role role = Role::generic;
  std::uint32_t flags = 0;
};

struct Shaped {
  Tree tree;
  std::vector<Source> sources;
};

// `place` turns a box of a node's into the screen's coordinates. Without it the tree has no bounds.
using Placer = std::function<Rect(const Raw&, Rect)>;

Shaped shape(Application& application, RawTree& raw, const CaptureOptions& options, const Placer& place);

}  // namespace handrail::atspi
