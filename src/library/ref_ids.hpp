// An AccessibilityTree's numbers for a session's refs. Unlike refs, they can be cleared.
#pragma once

#include "engine/refs.hpp"
#include "handrail/accessibility_node.hpp"

namespace handrail::library {

class RefIds {
 public:
  RefId assign(Ref ref);
  // Fails with Code::stale_ref or Code::element_not_found.
  Ref ref_of(RefId id) const;
  void clear();
  // Keeps memory flat where snapshots follow each other for ever: drops those that `view` lacks, if they are many.
  void trim(const View& view);

  // A session's message, with these numbers in place of its refs.
  std::string reworded(std::string_view text) const;

 private:
  std::unordered_map<RefId, Ref> refs_;
  std::unordered_map<Ref, RefId> ids_;
};

}  // namespace handrail::library
