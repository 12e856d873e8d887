// What gives an element its meaning: its name, its row, the headers over it and what its pane shows. It is kept as
// text, so that it outlives its tree. docs/refs.md gives the rule in words.
#pragma once

#include <memory>

#include "model/rows.hpp"

namespace handrail {

// One piece of text on the screen.
struct Fact {
  enum class Kind : std::uint8_t {
    text,
    heading,    // Also the name of a box, and a column's header.
    control,    // A control's name.
    value,      // What a field holds.
    picture,    // An image's name.
    choice,     // The tab, link or option that is selected, current or checked.
    selection,  // A selected row.
    entry,      // The text of a row that has its own controls, and so is a separate record.
  };

  Kind kind = Kind::text;
  bool may_grow = false;   // The page marks it as live, or as the name of a field in error.
  bool in_record = false;  // In a row of a table or a list, other than the box itself.
  NodeIndex node = 0;      // In the tree that it was read from.
  Handle handle{};
  std::string text{};
};

// The first facts of a node's content, in document order.
struct Box {
  Handle handle{};  // Null for a twin whose row has no node of its own.
  Span span{};
  std::vector<Fact> facts{};
  Hash hash = 0;
  bool is_whole = true;  // No fact was left out.
  bool is_page = false;  // The root or the main landmark, rather than a card.
  std::shared_ptr<const Box> outer{};
};

using BoxPtr = std::shared_ptr<const Box>;

struct ElementContext {
  Role role = Role::generic;
  Fact own;  // Its name.
  std::vector<Fact> headers;
  BoxPtr row;    // Null outside any.
  BoxPtr pane;   // The nearest box with other text than controls' names, unless that is its row or lies beyond it.
  BoxPtr outer;  // The start of each box further out, as far as its dialog or the page's frame.
  Span list{};   // For twins whose rows have no nodes of their own: the span of all those rows.
  bool in_dialog = false;
  bool has_twins = false;

  Hash key = 0;      // Hash of everything but `outer`.
  Hash hash = 0;     // Hash of everything.
  Hash label = 0;    // Hash of its row's first words, or 0.
  Hash wording = 0;  // Hash of its row's words, without numbers, times and pictures.
  // Whether each of these hashes differs from those of all its twins.
  bool is_key_unique = true;
  bool is_label_unique = true;
  bool is_wording_unique = true;
};

using ContextPtr = std::shared_ptr<const ElementContext>;

// The facts of a row up to its first words, which say which record it is. Empty if it has no words.
std::span<const Fact> label_in(const Box& row, NodeIndex element);

// The contexts of one tree, computed as they are asked for. The tree and its rows must outlive this.
class Contexts {
 public:
  // How much of a box is read. The wide extents read further, to find text that insertions have pushed along.
  enum class Extent : std::uint8_t { start, near, wide_start, wide_near };

  Contexts(const Tree& tree, const Rows& rows);

  ContextPtr of(NodeIndex node);
  BoxPtr box_of(NodeIndex node, Extent extent);
  const Tree& tree() const { return tree_; }

 private:
  void mark_separate_records();
  void count_texts();
  void find_titles();
  bool says_more(NodeIndex box, NodeIndex element) const;
  std::shared_ptr<ElementContext> read(NodeIndex node);
  std::shared_ptr<Box> read_box(NodeIndex owner, Span span, Extent extent) const;
  void add_choices(Box& box, std::size_t most) const;
  BoxPtr row_of(NodeIndex node);
  std::vector<Fact> headers_of(NodeIndex node, const ElementContext& context);
  std::vector<NodeIndex> column_headers_of(NodeIndex cell) const;
  Fact fact_of(NodeIndex node, Fact::Kind kind, std::string_view text) const;

  const Tree& tree_;
  const Rows& rows_;
  std::vector<bool> is_entry_;
  std::vector<bool> is_live_;
  std::vector<std::uint32_t> facts_;  // The number of facts in each subtree.
  std::vector<std::uint32_t> texts_;  // The same, without controls' names and separate records.
  std::vector<NodeIndex> heading_;    // The heading that each node is under, or 0.
  std::vector<NodeIndex> group_;      // The last sibling before it that reads as the title of those that follow.
  std::vector<NodeIndex> chosen_;
  NodeIndex title_ = 0;
  boost::unordered_flat_map<NodeIndex, ContextPtr> contexts_;
  boost::unordered_flat_map<std::uint64_t, BoxPtr> boxes_;
};

}  // namespace handrail
