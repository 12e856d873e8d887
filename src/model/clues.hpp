// A tree's clues, by node.
#pragma once

#include <map>

#include "model/clue.hpp"

namespace handrail {

class Clues {
 public:
  // Those of elements that the tree lacks are dropped.
  Clues(const Tree& tree, std::vector<Clue> clues);

  // Null if it has none of that kind.
  const Clue* find(NodeIndex node, std::string_view kind) const;
  std::vector<Rect> boxes(NodeIndex node, std::string_view kind) const;
  const std::multimap<NodeIndex, Clue>& all() const { return by_node_; }

 private:
  std::multimap<NodeIndex, Clue> by_node_;
};

}  // namespace handrail
