#include "model/audit/checks.hpp"

#include <algorithm>

namespace handrail::audit {

std::vector<Finding> check(const Tree& tree, const Clues& clues) {
  std::vector<Finding> findings;
  check_controls(tree, clues, findings);
  check_structure(tree, findings);
  check_targets(tree, clues, findings);
  for (const auto& [node, clue] : clues.all()) {
    if (const Rule* rule = rule_named(clue.kind)) findings.push_back({rule, node, clue.text, &clue});
  }
  std::ranges::stable_sort(findings, {}, &Finding::node);
  return findings;
}

}  // namespace handrail::audit
