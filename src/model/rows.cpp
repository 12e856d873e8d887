#include "model/rows.hpp"

#include <algorithm>
#include <utility>

namespace handrail {
namespace {

constexpr Hash polynomial_base = 0x100000001B3ULL * 0x9E3779B97F4A7C15ULL;
constexpr NodeIndex max_flat_reach = 8;

Hash text_hash(const Node& node) {
  const bool is_typed = node.has(editable) && !node.value.empty();
  return is_typed ? mix(hash_of(node.name), hash_of(node.value)) : hash_of(node.name);
}

bool is_record(const Node& node) { return is(node.role, record) || node.has(clickable); }

}  // namespace

bool is_container(const Node& node) {
  return (is(node.role, scope) && node.role != Role::heading) || node.role == Role::list ||
         (node.has(scrollable) && !node.has(editable));
}

Rows::Rows(const Tree& tree)
    : tree_(tree),
      previous_twin_(tree.size()),
      next_twin_(tree.size()),
      first_twin_(tree.size()),
      last_twin_(tree.size()) {
  index_text();
  link_twins();
}

void Rows::index_text() {
  text_prefix_ = {0};
  texts_before_ = {0};
  powers_ = {1};
  for (NodeIndex at = 0; at < tree_.size(); ++at) {
    const Hash text = at == 0 ? 0 : text_hash(tree_[at]);
    text_prefix_.push_back(text == 0 ? text_prefix_.back() : text_prefix_.back() * polynomial_base + text);
    texts_before_.push_back(texts_before_.back() + (text == 0 ? 0 : 1));
    powers_.push_back(powers_.back() * polynomial_base);
  }
}

void Rows::link_twins() {
  std::vector<Hash> scopes(tree_.size());
  boost::unordered_flat_map<Hash, NodeIndex> firsts(tree_.size());
  for (NodeIndex at = 1; at < tree_.size(); ++at) {
    const Node& node = tree_[at];
    const Hash own =
        mix(mix(node.handle.document, static_cast<Hash>(node.role)),
            hash_of(node.name.empty() && !is(node.role, field) && !node.has(clickable) ? node.hint : node.name));
    const Hash group_key = mix(scopes[node.parent], own);
    scopes[at] = is(node.role, landmark | dialog_box) ? group_key : scopes[node.parent];
    const NodeIndex first = first_twin_[at] = firsts.try_emplace(group_key, at).first->second;
    previous_twin_[at] = std::exchange(last_twin_[first], at);
    if (at != first) next_twin_[previous_twin_[at]] = at;
  }
}

std::vector<NodeIndex> Rows::twins_of(NodeIndex node) const {
  std::vector<NodeIndex> twins{first_twin_[node]};
  while (next_twin_[twins.back()] != 0) twins.push_back(next_twin_[twins.back()]);
  return twins;
}

bool Rows::holds_twin(NodeIndex ancestor, NodeIndex node) const {
  return (previous_twin_[node] != 0 && previous_twin_[node] >= ancestor) ||
         (next_twin_[node] != 0 && next_twin_[node] < tree_[ancestor].end);
}

NodeIndex Rows::branch_of(NodeIndex node) const {
  NodeIndex branch = node;
  while (branch != 0 && !holds_twin(tree_[branch].parent, node)) branch = tree_[branch].parent;
  return branch;
}

NodeIndex Rows::surroundings_of(NodeIndex node) const {
  const std::uint32_t own = texts_in({node, tree_[node].end});
  NodeIndex around = node;
  while (around != 0 && texts_in({around, tree_[around].end}) == own) around = tree_[around].parent;
  return around;
}

bool Rows::is_in_row(NodeIndex node) const {
  return node != 0 && !is_container(tree_[node]) && (has_twins(node) || is_record(tree_[node]) || row_of(node) != node);
}

NodeIndex Rows::row_of(NodeIndex node) const {
  if (is_container(tree_[node])) return node;
  NodeIndex row = node;
  for (NodeIndex at = node; at != 0; at = tree_[at].parent) {
    if (is(tree_[at].role, record) && (at == node || !holds_twin(at, node))) return at;
    if (is_container(tree_[at]) || holds_twin(at, node) || tree_[at].end - at > max_row_nodes) break;
    if (has_twins(node) || is_record(tree_[at])) row = at;
  }
  return row;
}

Span Rows::span_of(NodeIndex node) const {
  const NodeIndex row = row_of(node);
  Span own{row, tree_[row].end};
  // A row of a tree is the same whichever of those below it are open.
  for (NodeIndex at = row + 1; tree_[row].role == Role::treeitem && at < own.second; ++at) {
    if (tree_[at].role == Role::treeitem) own.second = at;
  }
  if (!has_twins(node) || texts_in(own) > (tree_[node].name.empty() ? 0U : 1U)) return own;
  const NodeIndex first_twin = first_twin_[node];
  const NodeIndex last_twin = last_twin_[first_twin];
  const bool text_precedes = texts_in({surroundings_of(first_twin), first_twin}) > 0;
  const bool text_follows = texts_in({tree_[last_twin].end, tree_[surroundings_of(last_twin)].end}) > 0;
  const NodeIndex around = surroundings_of(node);
  const NodeIndex first = std::max({around, previous_twin_[node] + 1, row - std::min(row, max_flat_reach)});
  const NodeIndex limit = next_twin_[node] != 0 ? next_twin_[node] : tree_.size();
  const NodeIndex last = std::min({tree_[around].end, std::max(limit, own.second), own.second + max_flat_reach});
  return {text_precedes || !text_follows ? std::min(first, row) : row, text_follows ? last : own.second};
}

bool Rows::follows_text(NodeIndex node) const {
  const NodeIndex first = std::max(surroundings_of(node), node - std::min(node, max_flat_reach));
  for (NodeIndex at = node; at-- > first;) {
    if (tree_[at].role == Role::heading) break;
    if (tree_[at].role == Role::text) return true;
  }
  return false;
}

Hash Rows::text_around(NodeIndex node) const {
  if (is_container(tree_[node])) return 0;
  const NodeIndex around = surroundings_of(node);
  const Span span = is_in_row(node) ? span_of(node) : Span{around, tree_[around].end};
  return text_prefix_[span.second] - text_prefix_[span.first] * powers_[texts_in(span)];
}

}  // namespace handrail
