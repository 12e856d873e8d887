// How an element's context has changed since it was shown, and whether that changes its meaning.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "model/context.hpp"

namespace handrail {

struct Difference {
  enum class Part : std::uint8_t { name, header, row, pane, outer };

  Part part = Part::name;
  std::optional<Fact> was;  // Empty for an addition.
  std::optional<Fact> now;  // Empty for a removal.
  Hash place = 0;           // Identifies the fact across captures.

  // Whether a clock, a feed or a stream could have caused it: numbers changed or went, or text was appended.
  bool is_tick() const;
  // For a tick, the places of the numbers that changed; else its own place.
  std::vector<Hash> places() const;
};

// What is known apart from the two contexts.
struct Evidence {
  double elapsed_seconds = 0;
  const boost::unordered_flat_set<Hash>* self_changing = nullptr;  // The places that were seen to change by themselves.
};

// The differences that change what the element at `node` means. Empty if it is still what was shown.
std::vector<Difference> changes_of_meaning(const ElementContext& shown, Contexts& contexts, NodeIndex node,
                                           const Evidence& evidence);

// Whether its row, if any, still shows the same record after these changes. The caller acted on `subject`.
bool is_same_record(const ElementContext& shown, const ElementContext& now, std::span<const Difference> changes,
                    Handle subject = {});

// `"Ada" is now "Bob"; "Draft" is gone`
std::string describe_changes(std::span<const Difference> changes);

}  // namespace handrail
