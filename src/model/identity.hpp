// What makes an element the one that the caller was shown. docs/refs.md gives the rules in words.
#pragma once

#include <array>
#include <boost/unordered/unordered_flat_map.hpp>

#include "model/hash.hpp"
#include "model/tree.hpp"

namespace handrail {

// Anything larger is not a row but a section of the page, whose text changes for reasons of its own.
constexpr NodeIndex max_row_nodes = 80;

struct Fingerprint {
  Hash own = 0;      // Document, role and name.
  Hash scope = 0;    // The landmarks, dialogs and named groups around it.
  Hash heading = 0;  // The headings that it stands under.
  Hash row = 0;      // All the text of its row or, for an element outside any, of its nearest surroundings.
  Hash lead = 0;     // The text just before it.
  Hash card = 0;     // For an element outside any row: the first words of the small box that it is in.
  Hash label = 0;    // The first words of its row.
  Hash content = 0;  // Its row without the buttons.
  // Weaker evidence that a row is the same although it has changed. Each is 0 unless it singles the row out.
  std::array<Hash, 3> drift{};
  std::pair<NodeIndex, NodeIndex> span{};  // The nodes that `row` was made of, in the tree that it was made from.
  bool in_row = false;   // It has twins or lies in a record, so its name alone does not say which it is.
  bool is_alone = true;  // It has no twins.
  bool unique = true;    // No other element had the same fingerprint.

  // Elements that share it are twins.
  Hash kin() const { return mix(own, scope); }
  Hash key() const { return mix(kin(), mix(heading, in_row ? row : mix(lead, card))); }
};

// The fingerprints of one tree, computed as they are asked for. The tree must outlive it.
class Identities {
 public:
  using Span = std::pair<NodeIndex, NodeIndex>;

  explicit Identities(const Tree& tree);

  const Fingerprint& of(NodeIndex node);
  std::optional<NodeIndex> find(Handle handle) const;
  bool has_twin_of(const Fingerprint& print) const { return first_twin_.contains(print.kin()); }

  // Whether `node`, which has the handle that was shown, is still the same thing.
  bool still_fits(const Fingerprint& shown, NodeIndex node);
  // The one element that can be taken for the one shown, now that its handle is gone or recycled.
  std::optional<NodeIndex> successor(const Fingerprint& shown);

  // A likely successor whose row has changed: good enough to read an action's effect from, never to act on.
  std::optional<NodeIndex> counterpart(const Fingerprint& shown);

  // The row that tells `node` from its twins, or the node itself if it has none.
  NodeIndex row_of(NodeIndex node) const;

 private:
  void index_nodes();
  void link_twins();
  void inherit_scopes();
  void compute_twins(NodeIndex first);
  Span extent_of(NodeIndex node, bool text_precedes, bool text_follows) const;
  NodeIndex surroundings_of(NodeIndex node) const;
  Hash text_in(Span span) const;
  Hash label_of(Span span, bool reads_fields) const;
  Hash lead_of(NodeIndex node) const;
  Hash card_of(NodeIndex node) const;
  bool stays_in_card(const Fingerprint& shown, NodeIndex node);
  bool has_row(NodeIndex node, Hash row);
  bool holds_twin(NodeIndex ancestor, NodeIndex node) const;

  const Tree& tree_;
  std::vector<Fingerprint> prints_;
  std::vector<bool> computed_;
  std::vector<NodeIndex> previous_twin_;  // 0 for none.
  std::vector<NodeIndex> next_twin_;
  std::vector<Hash> text_prefix_;  // A polynomial hash of all text before each node, so a range's costs O(1).
  std::vector<std::uint32_t> texts_before_;
  std::vector<Hash> powers_;
  boost::unordered_flat_map<Hash, NodeIndex> first_twin_;
  boost::unordered_flat_map<std::uint64_t, NodeIndex> by_handle_;
  std::vector<Hash> headings_;
};

// Replaces numbers that count or measure ("3 items", "Total: 4.50") and keeps those that name ("Order 17", "#4").
std::string mask_quantities(std::string_view text);

}  // namespace handrail
