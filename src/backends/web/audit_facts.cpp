#include "backends/web/audit_facts.hpp"

#include <algorithm>
#include <cmath>

namespace handrail::web {
namespace {

struct Asked {
  Point offset{};
  JsonArray elements{};
};

// A frame that has navigated since the capture is skipped.
Json ask(Driver& driver, const Document& document, std::string_view function, JsonArray elements, Deadline deadline) {
  try {
    return driver.call(document.frame, function, JsonArray(1, std::move(elements)), deadline);
  } catch (const DocumentGone&) {
    if (document.owner == Handle()) throw;
    return nullptr;
  }
}

Rect box_of(const JsonArray& sides, Point offset) {
  constexpr double limit = 40'000'000;
  const auto side = [&](std::size_t at) {
    return static_cast<int>(std::lround(std::clamp(number_of(sides[at]), -limit, limit)));
  };
  return {side(0) + offset.x, side(1) + offset.y, side(2), side(3)};
}

}  // namespace

std::vector<AuditFact> facts_of(Driver& driver, const Documents& documents, const Tree& tree, Deadline deadline) {
  std::map<std::uint32_t, Asked> questions;
  for (NodeIndex at = 0; at < tree.size(); ++at) {
    const Node& node = tree[at];
    const auto [question, is_new] = questions.try_emplace(node.handle.document);
    if (const Rect frame = tree[node.parent].bounds.value_or(Rect()); is_new && at != 0)
      question->second.offset = {frame.x, frame.y};
    const bool is_group = node.role == Role::radiogroup || node.role == Role::tablist || node.role == Role::tree ||
                          node.role == Role::menubar;
    if (is(node.role, control) || node.has(clickable) || is_group)
      question->second.elements.emplace_back(node.handle.element);
  }
  std::vector<AuditFact> facts;
  for (auto& [number, question] : questions) {
    const Json answer =
        ask(driver, documents.holding({number, 0}), "auditFacts", std::move(question.elements), deadline);
    for (const Json& entry : array_of(answer)) {
      JsonArray fields = array_of(entry);
      fields.resize(5);
      AuditFact& fact = facts.emplace_back(AuditFact{{number, static_cast<std::uint32_t>(number_of(fields[0]))},
                                                     std::string(string_of(fields[1])),
                                                     std::string(string_of(fields[2])),
                                                     std::string(string_of(fields[3]))});
      if (array_of(fields[4]).size() == 4) fact.bounds = box_of(array_of(fields[4]), question.offset);
    }
  }
  return facts;
}

std::vector<std::string> selectors_of(Driver& driver, const Documents& documents, std::span<const Handle> elements,
                                      Deadline deadline) {
  std::map<std::uint32_t, std::vector<std::size_t>> places;
  for (std::size_t at = 0; at < elements.size(); ++at) places[elements[at].document].push_back(at);
  std::vector<std::string> selectors(elements.size());
  for (const auto& [number, wanted] : places) {
    JsonArray ids;
    for (const std::size_t at : wanted) ids.emplace_back(elements[at].element);
    const Json answer = ask(driver, documents.holding({number, 0}), "selectorsOf", std::move(ids), deadline);
    for (std::size_t at = 0; at < std::min(wanted.size(), array_of(answer).size()); ++at)
      selectors[wanted[at]] = string_of(array_of(answer)[at]);
  }
  return selectors;
}

}  // namespace handrail::web
