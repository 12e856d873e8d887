// A session's refs: numbers that are never given twice, each with its binding.
#pragma once

#include <array>
#include <unordered_map>

#include "engine/binding.hpp"
#include "engine/target.hpp"

namespace handrail {

class Refs {
 public:
  // The node's existing ref, or a new one. `shown` is for a reply that shows its context too.
  Ref assign(View& view, NodeIndex node, const Shown* told = nullptr);
  // The node's existing ref, or 0. Nothing is bound or renewed.
  Ref existing(View& view, NodeIndex node, const Shown* told = nullptr);
  Ref assign_fold_range(View& view, TextPosition first, TextPosition last);
  RefSource source(View& view, const Shown* told = nullptr);
  // Renews every ref that holds once the caller has read a reply about `view`.
  void renew_shown(View& view, const Shown& told);

  // For reading. resolve() fails as reject() does.
  std::optional<NodeIndex> locate(Ref ref, View& view);
  NodeIndex resolve(Ref ref, View& view);
  // For acting. Null for a ref that is unknown, forgotten or a fold's.
  Binding* binding(Ref ref);
  // Lets a ref that holds follow its element to a new handle.
  void follow(Ref ref, View& view, NodeIndex node);
  // Hands a ref on to the node that a reply shows in the place of its own. Says whether it could.
  bool carry(Ref ref, View& view, NodeIndex node, const Shown& told);
  // Code::element_not_found for a ref never given. Else Code::stale_ref, with what has changed and a new ref.
  [[noreturn]] void reject(Ref ref, View& view);

  // Empty unless the ref is a fold's.
  std::optional<std::pair<TextPosition, TextPosition>> resolve_fold_range(Ref ref, View& view);

  // Makes every ref stale. Their numbers are not given again.
  void forget();
  Ref last() const { return last_ref_; }
  // Continues the numbering of an earlier daemon's session.
  void start_after(Ref last) { last_ref_ = std::max(last_ref_, last); }
  bool is_bound(Handle handle) const { return by_handle_.contains(handle.key()); }
  bool is_known(Ref ref) const { return ref != 0 && ref <= last_ref_; }

 private:
  struct Entry {
    Binding binding;
    std::uint64_t shown_at = 0;
  };
  struct FoldRange {
    std::array<Binding, 2> ends;
    std::array<std::uint32_t, 2> offsets{};
  };

  void forget_all_but(std::size_t newest);
  [[noreturn]] void reject_changed(Ref ref, View& view, const Binding::Match& match);
  std::string offer(View& view, NodeIndex node);

  Ref last_ref_ = 0;
  std::uint64_t clock_ = 0;
  std::size_t largest_tree_ = 0;
  std::unordered_map<Ref, Entry> entries_;
  std::unordered_map<Ref, FoldRange> fold_ranges_;
  boost::unordered_flat_map<std::uint64_t, Ref> by_handle_;
  boost::unordered_flat_map<Hash, Ref> by_key_;
  boost::unordered_flat_map<Hash, Ref> by_fold_range_;
};

// `button "Save" [e9] in "Row text"; …`, for the first few.
std::string list_candidates(Refs& refs, View& view, std::span<const NodeIndex> nodes);

}  // namespace handrail
