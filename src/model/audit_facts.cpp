#include "model/audit_facts.hpp"

#include <boost/unordered/unordered_flat_map.hpp>

namespace handrail {

AuditFacts::AuditFacts(const Tree& tree, std::vector<AuditFact> facts) {
  boost::unordered_flat_map<std::uint64_t, NodeIndex> nodes;
  for (NodeIndex at = 0; at < tree.size() && !facts.empty(); ++at) nodes.emplace(tree[at].handle.key(), at);
  for (AuditFact& fact : facts) {
    if (const auto found = nodes.find(fact.element.key()); found != nodes.end())
      by_node_.emplace(found->second, std::move(fact));
  }
}

const AuditFact* AuditFacts::find(NodeIndex node, std::string_view kind) const {
  for (auto [at, end] = by_node_.equal_range(node); at != end; ++at) {
    if (at->second.kind == kind) return &at->second;
  }
  return nullptr;
}

std::vector<Rect> AuditFacts::boxes(NodeIndex node, std::string_view kind) const {
  std::vector<Rect> found;
  for (auto [at, end] = by_node_.equal_range(node); at != end; ++at) {
    if (at->second.kind == kind && at->second.bounds) found.push_back(*at->second.bounds);
  }
  return found;
}

}  // namespace handrail
