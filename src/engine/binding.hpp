// What a ref stands for: a handle, and the context that the caller last saw around it. This is the one rule by which a
// ref holds, on every platform.
#pragma once

#include "engine/view.hpp"
#include "model/context_change.hpp"

namespace handrail {

// What a reply shows the caller of a view.
struct Told {
  View* before = nullptr;      // Where it shows only the changes since that view.
  std::vector<bool> folded{};  // The nodes that it does not show.
  Handle subject{};            // What the caller has acted on.
  bool is_read = true;         // Not so within a batch, whose later steps were written before the reply.
};

class Binding {
 public:
  struct Match {
    NodeIndex node = 0;
    std::vector<Difference> changes{};  // Of its meaning.
    bool is_replaced = false;           // The handle is gone, and this is the one element that may stand for it.
  };

  Binding() = default;
  Binding(View& view, NodeIndex node) { renew(view, node); }
  // The caller sees the element as it is now.
  void renew(View& view, NodeIndex node);

  const ElementContext& shown() const { return *shown_; }
  Handle handle() const { return shown_->own.handle; }

  // Empty if the element is hidden, or gone without a clear successor.
  std::optional<Match> match(View& view) const;
  Match match_at(View& view, NodeIndex node) const;
  // The one element but `node` that has just the name, row, headers and pane that were shown.
  std::optional<NodeIndex> look_alike(View& view, NodeIndex node) const;
  // Whether that element is in its row or its pane.
  bool is_beside(Handle field) const;

  // From the strictest on. It can be acted on; or can once the reply that shows `told` is read; or the press may go on
  // to a click; or it is still the same element of the same record, which can be read.
  bool holds(View& view, const Match& match) const;
  bool holds_once_told(View& view, const Match& match, const Told& told) const;
  bool outlasts_press(View& view, const Match& match) const;
  bool can_be_read(View& view, const Match& match) const;

  // Whether watching could show that all these changes happen by themselves.
  bool may_be_restless(const Match& match) const;
  // Notes what has changed between two looks with no input between them.
  void note_restless(View& earlier, NodeIndex was, View& later);
  bool is_restless() const { return !restless_.empty(); }

  // It was given by a refusal, so it must work even where words never rest.
  bool was_offered = false;

 private:
  bool fits_a_twin(View& view, NodeIndex node) const;
  std::optional<NodeIndex> successor(View& view) const;

  ContextPtr shown_;
  Hash digest_ = 0;
  std::uint32_t flags_ = 0;
  Clock::time_point time_{};
  boost::unordered_flat_set<Hash> restless_;
};

}  // namespace handrail
