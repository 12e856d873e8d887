// Twins, which are elements with the same role and name, and the rows that distinguish them.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "model/hash.hpp"
#include "model/tree.hpp"

namespace handrail {

// The most that is printed, or put into a locator, as a row.
constexpr NodeIndex max_row_nodes = 80;

using Span = std::pair<NodeIndex, NodeIndex>;  // The nodes [first, second).

// A landmark, a list or a scroller: its identity does not depend on its content.
bool is_container(const Node& node);

// Twins have the same role and name, in the same landmark or dialog. The tree must outlive this.
class Rows {
 public:
  explicit Rows(const Tree& tree);

  bool has_twins(NodeIndex node) const { return previous_twin_[node] != 0 || next_twin_[node] != 0; }
  // With the node itself, in document order.
  std::vector<NodeIndex> twins_of(NodeIndex node) const;
  // The highest of the node and its ancestors that holds no twin of it.
  NodeIndex branch_of(NodeIndex node) const;

  // Whether it has twins or lies in a record, so that its name alone does not say which it is.
  bool is_in_row(NodeIndex node) const;
  // Its record, or as much of its branch as is small enough to be a row; else the node itself.
  NodeIndex row_of(NodeIndex node) const;
  // Its row; or for a twin without one, the nodes up to the neighbouring twin, on the side that has their text.
  Span span_of(NodeIndex node) const;
  Span span_of_twins(NodeIndex node) const {
    return {span_of(first_twin_[node]).first, span_of(last_twin_[first_twin_[node]]).second};
  }
  // Whether plain text stands just before it, in the nearest box with other text, and no heading between.
  bool follows_text(NodeIndex node) const;
  // A hash of the text of its span or, outside any row, of the nearest box with other text.
  Hash text_around(NodeIndex node) const;

 private:
  void index_text();
  void link_twins();
  std::uint32_t texts_in(Span span) const { return texts_before_[span.second] - texts_before_[span.first]; }
  NodeIndex surroundings_of(NodeIndex node) const;
  bool holds_twin(NodeIndex ancestor, NodeIndex node) const;

  const Tree& tree_;
  std::vector<NodeIndex> previous_twin_;  // 0 for none.
  std::vector<NodeIndex> next_twin_;
  std::vector<NodeIndex> first_twin_;
  std::vector<NodeIndex> last_twin_;
  std::vector<Hash> text_prefix_;  // A polynomial hash of all text before each node, so a range's costs O(1).
  std::vector<std::uint32_t> texts_before_;
  std::vector<Hash> powers_;
};

}  // namespace handrail
