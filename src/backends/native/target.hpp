// One target on a desktop: its latest capture, and the common tree that is made of it.
#pragma once

#include "backends/native/element_ids.hpp"
#include "backends/native/platform.hpp"

namespace handrail::native {

struct NativeTarget {
  // Of the latest tree. An application stands for its front window. Fails with Code::stale_ref.
  NativeElement element_of(Handle handle) const;
  auto driver(const NativeElement& element, Deadline deadline) const {
    return platform->driver(element, capture, deadline);
  }

  std::shared_ptr<Platform> platform;
  Scope scope;
  std::shared_ptr<ElementIds> ids;
  Capture capture{};
  boost::unordered_flat_map<std::uint64_t, NativeElement> elements{};
  // Of password fields that cannot be read back: whether what was last written to each was not empty.
  boost::unordered_flat_map<Hash, bool> written_secrets{};
};

Tree build_tree(NativeTarget& target, const CaptureOptions& options);
Outcome execute(NativeTarget& target, const ActionTarget& element, const Primitive& primitive, Deadline deadline);
std::unique_ptr<Backend> make_backend(NativeTarget target);

}  // namespace handrail::native
