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
  Hash place = 0;           // The same for the same fact at other times.

  // Whether it could be a clock's, a feed's or a stream's: numbers have changed or gone, or words were added at the
  // end.
  bool is_tick() const;
  // The places of the numbers that have changed, if it is a tick; else its own.
  std::vector<Hash> places() const;
};

// What is known beside the two contexts.
struct Evidence {
  double elapsed_seconds = 0;
  const boost::unordered_flat_set<Hash>* restless = nullptr;  // The places that were seen to change by themselves.
};

// The differences that bear on what the element at `node` means. None: it is what was shown.
std::vector<Difference> changes_of_meaning(const ElementContext& shown, Contexts& contexts, NodeIndex node,
                                           const Evidence& evidence);

// Whether its row, if it has one, is still that of the same record after these changes. The caller has itself acted on
// `subject`.
bool is_same_record(const ElementContext& shown, const ElementContext& now, std::span<const Difference> changes,
                    Handle subject = {});

// `"Ada" is now "Bob"; "Draft" is gone`
std::string describe_changes(std::span<const Difference> changes);

}  // namespace handrail
