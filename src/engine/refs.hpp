// A session's refs: each a number bound to a handle and to a fingerprint of what the caller was shown.
#pragma once

#include <memory>
#include <unordered_map>

#include "model/identity.hpp"
#include "model/render.hpp"

namespace handrail {

// One capture, and what has been worked out about it.
class View {
 public:
  explicit View(Tree captured) : tree(std::move(captured)), identities(tree), refs(tree.size()) {}
  View(const View&) = delete;
  View& operator=(const View&) = delete;
  ~View() = default;

  const Tree tree;
  Identities identities;
  std::vector<Ref> refs;
};

using ViewPtr = std::shared_ptr<View>;

// "e5", "@e5", or anything that ends in "[e5]".
std::optional<Ref> parse_ref(std::string_view text);

class Refs {
 public:
  struct Found {
    NodeIndex node = 0;
    bool rebound = false;  // The handle was replaced or recycled, and this is the one element that fits.
  };

  // The node's ref: the one that already means it, or a new one.
  Ref assign(View& view, NodeIndex node);
  // The ref that already means it, or 0. Nothing is bound or renewed.
  Ref existing(View& view, NodeIndex node);
  Ref assign_stretch(View& view, Spot first, Spot last);
  RefSource source(View& view);

  // Fails with Code::element_not_found for a ref never given, and with Code::stale_ref for one that no longer holds.
  Found resolve(Ref ref, View& view);
  std::optional<Found> locate(Ref ref, View& view);
  // Makes every ref stale. Their numbers are not given again.
  void forget();
  bool is_unused() const { return last_ref_ == 0; }
  bool is_known(Ref ref) const { return ref != 0 && ref <= last_ref_; }

  // Empty unless the ref is a fold's.
  std::optional<std::pair<Spot, Spot>> resolve_stretch(Ref ref, View& view);

  // Lets the ref of `before`'s node, if it has one, follow a change that the caller's own action made to it.
  void carry(View& before, NodeIndex was, View& after, NodeIndex now);

 private:
  struct Anchor {
    Handle handle;
    Fingerprint print;
  };
  struct Binding {
    Anchor anchor;
    Role role = Role::generic;
    std::string name;
    std::uint64_t shown_at = 0;
  };
  struct Stretch {
    std::array<Anchor, 2> ends;
    std::array<std::uint32_t, 2> offsets{};
  };

  static std::optional<NodeIndex> held(const Anchor& anchor, View& view);
  void bind(Ref ref, View& view, NodeIndex node);
  void forget_all_but(std::size_t newest);
  [[noreturn]] void reject(Ref ref, View& view);

  Ref last_ref_ = 0;
  std::uint64_t clock_ = 0;
  std::size_t largest_tree_ = 0;
  std::unordered_map<Ref, Binding> bindings_;
  std::unordered_map<Ref, Stretch> stretches_;
  boost::unordered_flat_map<std::uint64_t, Ref> by_handle_;
  boost::unordered_flat_map<Hash, Ref> by_key_;
  boost::unordered_flat_map<Hash, Ref> by_stretch_;
};

// `button "Save" [e9] in "Row text"; …`, for the first few.
std::string list_candidates(Refs& refs, View& view, std::span<const NodeIndex> nodes);
// The text of the row that tells a node from its twins, or nothing.
std::string row_text(View& view, NodeIndex node);

}  // namespace handrail
