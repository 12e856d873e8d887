#include "model/clues.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace handrail {

Clues::Clues(const Tree& tree, std::vector<Clue> clues) {
  boost::unordered_flat_map<std::uint64_t, NodeIndex> nodes;
  for (NodeIndex at = 0; at < tree.size() && !clues.empty(); ++at) nodes.emplace(tree[at].handle.key(), at);
  for (Clue& clue : clues) {
    if (const auto found = nodes.find(clue.element.key()); found != nodes.end())
      by_node_.emplace(found->second, std::move(clue));
  }
}

const Clue* Clues::find(NodeIndex node, std::string_view kind) const {
  for (auto [at, end] = by_node_.equal_range(node); at != end; ++at) {
    if (at->second.kind == kind) return &at->second;
  }
  return nullptr;
}

std::vector<Rect> Clues::boxes(NodeIndex node, std::string_view kind) const {
  std::vector<Rect> found;
  for (auto [at, end] = by_node_.equal_range(node); at != end; ++at) {
    if (at->second.kind == kind && at->second.bounds) found.push_back(*at->second.bounds);
  }
  return found;
}

}  // namespace handrail
