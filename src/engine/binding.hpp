// What a ref stands for: a handle, and the context that the caller last saw around it. This is the one rule by which a
// ref holds, on every platform.
#pragma once

#include "engine/view.hpp"
#include "model/context_change.hpp"

namespace handrail {

// What a reply shows the caller of a view.
struct Shown {
  View* before = nullptr;      // Set if the reply is a diff against this view.
  std::vector<bool> folded{};  // The nodes that it does not show.
  Handle subject{};            // What the caller has acted on.
  bool is_read = true;  // False within a batch, whose later steps were written before the caller read this reply.
};

class Binding {
 public:
  struct Match {
    NodeIndex node = 0;
    std::vector<Difference> changes{};  // Only those that change its meaning.
    bool is_replaced = false;           // The handle is gone, and this is the one element that may stand for it.
  };

  Binding() = default;
  Binding(View& view, NodeIndex node) { renew(view, node); }
  // Records the element's present context as the one that the caller has seen.
  void renew(View& view, NodeIndex node);

  const ElementContext& shown() const { return *shown_; }
  Handle handle() const { return shown_->own.handle; }

  // Empty if the element is hidden, or gone without a clear successor.
  std::optional<Match> match(View& view) const;
  Match match_at(View& view, NodeIndex node) const;
  // The only element other than `node` whose name, row, headers and pane are exactly those that were shown.
  std::optional<NodeIndex> look_alike(View& view, NodeIndex node) const;
  // Whether `field` is in this element's row or pane.
  bool is_beside(Handle field) const;

  // Strictest first: the element can be acted on; it can once the caller has read `shown`; a press may be released; it
  // belongs to the same record, and so can be read.
  bool holds(View& view, const Match& match) const;
  bool holds_once_shown(View& view, const Match& match, const Shown& told) const;
  // As holds_once_shown(), for the new node that a diff pairs with its own.
  bool carries_over(View& view, NodeIndex node, const Shown& told) const;
  bool holds_through_press(View& view, const Match& match) const;
  bool can_be_read(View& view, const Match& match) const;

  // Whether all these changes are of a kind that may happen without input, such as a clock's.
  bool may_change_by_itself(const Match& match) const;
  // Records the text that changed between two captures with no input between them.
  void note_self_changing(View& earlier, NodeIndex was, View& later);
  bool changes_by_itself() const { return !self_changing_.empty(); }

  // A STALE_REF error offered this ref, so it must work even on a page that changes all the time.
  bool was_offered = false;

 private:
  bool fits_a_twin(View& view, NodeIndex node) const;
  std::optional<NodeIndex> successor(View& view) const;

  ContextPtr shown_;
  Hash digest_ = 0;
  std::uint32_t flags_ = 0;
  Clock::time_point time_{};
  boost::unordered_flat_set<Hash> self_changing_;
};

}  // namespace handrail
