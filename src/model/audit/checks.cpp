#include "model/audit/checks.hpp"

#include <algorithm>

namespace handrail::audit {

std::vector<Finding> check(const Tree& tree, const AuditFacts& facts) {
  std::vector<Finding> findings;
  check_controls(tree, facts, findings);
  check_structure(tree, findings);
  check_targets(tree, facts, findings);
  // What is hidden from screen readers needs no name or structure for them.
  if (is_page(tree)) std::erase_if(findings, [&](const Finding& each) { return is_unannounced(tree[each.node]); });
  for (const auto& [node, fact] : facts.all()) {
    if (const Rule* rule = rule_named(fact.kind)) findings.push_back({rule, node, fact.text, &fact});
  }
  std::ranges::stable_sort(findings, {}, &Finding::node);
  return findings;
}

}  // namespace handrail::audit
