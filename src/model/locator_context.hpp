// A ref's context as text that a flow can store: the texts of the row that the element is `in`, and the headings and
// containers that it is `under`.
#pragma once

#include "model/context.hpp"
#include "model/query.hpp"

namespace handrail {

class LocatorContext {
 public:
  explicit LocatorContext(const Tree& tree);

  bool fits(NodeIndex node, const Locator::Step& step);
  // A locator that matches only this node, with as much context as a ref would check. Empty if only position
  // distinguishes it. `typed` is the text that the caller entered, which does not identify the record.
  std::optional<std::string> locator_of(NodeIndex node, std::span<const std::string> typed = {});

 private:
  struct Text {
    std::string words;
    NodeIndex node = 0;
    bool is_passing = false;  // Does not identify the row: a button, a rank, "2 days ago".
  };
  using Texts = std::vector<Text>;
  enum class Bounds : std::uint8_t { row, card, line, lead };
  struct Row {
    Texts texts;
    Bounds bounds = Bounds::lead;
  };

  Row row_of(NodeIndex node);
  Texts texts_of_record(NodeIndex record, NodeIndex subject) const;
  Row surroundings_of(NodeIndex node) const;
  Texts texts_in(Span span, NodeIndex subject) const;
  Span line_of(NodeIndex node) const;
  NodeIndex previous_sibling(NodeIndex node) const;
  NodeIndex owner_of(NodeIndex part, NodeIndex subject) const;
  std::vector<std::string> covers_of(NodeIndex node) const;
  std::vector<std::string> record_of(NodeIndex node, std::span<const std::string> typed);
  bool stands_under(NodeIndex node, std::string_view text);
  bool needs_row(NodeIndex node, const Row& row);

  const Tree& tree_;
  const Rows rows_;
  Contexts contexts_;
  std::vector<NodeIndex> headings_;  // The heading that each node is under, or 0.
  std::vector<int> ranks_;  // For each record, its place among its siblings, from 1; 0 if they have other numbers.
  NodeIndex title_ = 0;
};

}  // namespace handrail
