// What a ref's fingerprint says of an element's place, in words that a file can keep: the texts of the row that it is
// `in`, and the headings and containers that it is `under`.
#pragma once

#include "model/identity.hpp"
#include "model/query.hpp"

namespace handrail {

class Whereabouts {
 public:
  Whereabouts(const Tree& tree, Identities& identities);

  bool fits(NodeIndex node, const Locator::Step& step);
  // A locator that matches the node and no other, with as much of its place as a ref would hold it to. Empty if only
  // its position tells it from another.
  std::optional<std::string> locator_of(NodeIndex node);

 private:
  struct Row {
    std::vector<std::string> texts;

    bool is_form = false;  // It begins with a field's label, which says nothing of what it is about.
  };

  Row row_of(NodeIndex node);
  Row surroundings_of(NodeIndex node);
  Identities::Span line_of(NodeIndex node) const;
  bool follows_heading(NodeIndex node) const;
  std::vector<std::string> texts_in(Identities::Span span, NodeIndex subject) const;
  std::vector<std::string> covers_of(NodeIndex node) const;

  const Tree& tree_;
  Identities& identities_;
  std::vector<NodeIndex> headings_;  // For each node, the one that governs it, or 0.
  NodeIndex title_ = 0;
};

}  // namespace handrail
