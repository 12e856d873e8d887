#include "model/identity.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"

namespace handrail {
namespace {

constexpr Hash polynomial_base = 0x100000001B3ULL * 0x9E3779B97F4A7C15ULL;
constexpr NodeIndex max_flat_reach = 8;
constexpr NodeIndex max_card_nodes = 10;

Hash steady_hash(std::string_view text) {
  return std::ranges::any_of(text, is_digit) ? hash_of(mask_quantities(text)) : hash_of(text);
}

// Buttons come and go in a row, as it is hovered or edited, without making it another row.
bool is_command(const Node& node) {
  return is(node.role, named_by_content) && is(node.role, control) && node.role != Role::link && !is(node.role, record);
}

// A desktop's widgets are recycled only as the rows of a list. Any other field is the same whatever it holds.
bool is_lasting_field(const Tree& tree, NodeIndex at) {
  if (!tree[at].has(invokable) || !tree[at].has(editable)) return false;
  while (at != 0 && !is(tree[at].role, record) && tree[at].role != Role::option) at = tree[at].parent;
  return at == 0;
}

std::string_view typed_text(const Tree& tree, NodeIndex at) {
  return tree[at].has(editable) && !is_lasting_field(tree, at) ? tree[at].value : std::string_view();
}

Hash text_hash(const Tree& tree, NodeIndex at) {
  const std::string_view typed = typed_text(tree, at);
  return typed.empty() ? hash_of(tree[at].name) : mix(hash_of(tree[at].name), hash_of(typed));
}

bool is_record(const Node& node) { return is(node.role, record) || node.has(clickable); }

// A container is what it is whatever it holds.
bool is_container(const Node& node) {
  return (is(node.role, scope) && node.role != Role::heading) || node.has(scrollable) || node.role == Role::list;
}

bool names_a_thing(std::string_view before, std::string_view digits, std::string_view after) {
  const bool is_fraction = after.size() > 1 && contains(".,:", after.substr(0, 1)) && is_digit(after[1]);
  const auto is_linked = [](std::string_view marks, std::string_view text, std::size_t mark, std::size_t digit) {
    return text.size() > 1 && contains(marks, text.substr(mark, 1)) && is_digit(text[digit]);
  };
  const bool follows_colon = is_linked(":", before, before.size() - 1, before.size() - 2);
  // Dates and times of day name things. A time with seconds is a clock that runs.
  const bool has_seconds =
      (after.size() > 4 && after[0] == ':' && after[3] == ':') ||
      (follows_colon && (after.starts_with(':') || (before.size() > 4 && before[before.size() - 4] == ':')));
  const bool is_date = is_linked("-/", before, before.size() - 1, before.size() - 2) || is_linked("-/", after, 0, 1);
  if (is_date || (!has_seconds && (follows_colon || is_linked(":", after, 0, 1)))) return true;
  if (is_fraction) return false;
  if (digits.size() >= 4) return true;
  if (before.empty()) return false;
  const auto is_wordy = [](char c) { return is_letter(c) || static_cast<unsigned char>(c) >= 0x80; };
  const bool follows_word = before.size() > 1 && is_wordy(before[before.size() - 2]);
  if (before.back() == '#' || is_letter(static_cast<unsigned char>(before.back()))) return true;
  if (before.back() == '-') return follows_word;
  const bool has_unit = !after.empty() && (after[0] == '%' || is_wordy(after[0]) ||
                                           (after.size() > 1 && after[0] == ' ' && after[1] >= 'a' && after[1] <= 'z'));
  return before.back() == ' ' && follows_word && (!has_unit || after.starts_with(" of "));
}

}  // namespace

std::string mask_quantities(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size();) {
    if (!is_digit(text[at])) {
      out += text[at++];
      continue;
    }
    const std::size_t end = std::min(text.find_first_not_of("0123456789", at), text.size());
    const std::string_view digits = text.substr(at, end - at);
    out += names_a_thing(text.substr(0, at), digits, text.substr(end)) ? digits : "0";
    at = end;
  }
  return out;
}

Identities::Identities(const Tree& tree)
    : tree_(tree), prints_(tree.size()), computed_(tree.size()), previous_twin_(tree.size()), next_twin_(tree.size()) {
  index_nodes();
  inherit_scopes();
  link_twins();
}

void Identities::link_twins() {
  first_twin_.reserve(tree_.size());
  for (NodeIndex at = tree_.size(); at-- > 1;) {
    const auto [twin, is_new] = first_twin_.try_emplace(prints_[at].kin(), at);
    if (is_new) continue;
    next_twin_[at] = twin->second;
    previous_twin_[std::exchange(twin->second, at)] = at;
  }
}

void Identities::index_nodes() {
  const NodeIndex size = tree_.size();
  by_handle_.reserve(size);
  for (NodeIndex at = size; at-- > 0;) {
    const Node& node = tree_[at];
    prints_[at].own = mix(mix(node.handle.document, static_cast<Hash>(node.role)),
                          node.role == Role::window ? 0 : hash_of(node.name));
    by_handle_[node.handle.key()] = at;
  }
  text_prefix_ = {0};
  texts_before_ = {0};
  powers_ = {1};
  for (NodeIndex at = 0; at < size; ++at) {
    const Hash text = at == 0 ? 0 : text_hash(tree_, at);
    text_prefix_.push_back(text == 0 ? text_prefix_.back() : text_prefix_.back() * polynomial_base + text);
    texts_before_.push_back(texts_before_.back() + (text == 0 ? 0 : 1));
    powers_.push_back(powers_.back() * polynomial_base);
  }
}

void Identities::inherit_scopes() {
  // For each container, what its next child inherits. A heading governs the siblings after it; the main heading
  // governs all that follows, except the page's frame.
  struct Inherited {
    Hash scope = 0;
    Hash heading = 0;
    bool in_frame = false;
  };
  std::vector<Inherited> inherited(tree_.size());
  Hash title = 0;
  for (NodeIndex at = 1; at < tree_.size(); ++at) {
    const Node& node = tree_[at];
    Inherited& around = inherited[node.parent];
    prints_[at].scope = around.scope;
    const bool is_governed = !is_container(node) && node.role != Role::heading && node.role != Role::tab;
    if (is_governed) {
      prints_[at].scope = mix(around.scope, around.in_frame ? 0 : title);
      prints_[at].heading = around.heading;
    }
    Inherited& inner = inherited[at] = around;
    if (node.role == Role::heading) {
      around.heading = inner.heading = steady_hash(node.name);
      headings_.push_back(around.heading);
      if (node.level == 1 && title == 0 && !around.in_frame) title = around.heading;
    } else if (node.role == Role::window) {
      // Its title changes as its document is edited. It has a document number of its own, which tells it from others.
    } else if (node.end > at + 1 && (is(node.role, landmark | dialog_box) || !node.name.empty()) && !is_command(node)) {
      inner.scope = mix(mix(inner.scope, static_cast<Hash>(node.role)), steady_hash(node.name));
    }
    // A dialog that asks "Delete Alice?" is not the one that asks "Delete Bob?", and a nested row is its parent's.
    const bool is_outer_row =
        is(node.role, record) && tree_[node.end - 1].parent != at && is(tree_[tree_[node.end - 1].parent].role, record);
    if (is(node.role, dialog_box) || is_outer_row) inner.scope = mix(inner.scope, label_of({at + 1, node.end}, false));
    if (is(node.role, dialog_box) || node.role == Role::navigation || node.role == Role::contentinfo) {
      inner.heading = 0;
      inner.in_frame = true;
    }
  }
  std::ranges::sort(headings_);
}

std::optional<NodeIndex> Identities::find(Handle handle) const {
  const auto found = by_handle_.find(handle.key());
  return found == by_handle_.end() ? std::nullopt : std::optional(found->second);
}

Hash Identities::text_in(Span span) const {
  const auto [first, last] = span;
  return text_prefix_[last] - text_prefix_[first] * powers_[texts_before_[last] - texts_before_[first]];
}

Hash Identities::label_of(Span span, bool reads_fields) const {
  Hash label = 0;
  for (NodeIndex at = span.first; at < std::min(span.second, span.first + max_row_nodes); ++at) {
    const Node& node = tree_[at];
    const std::string_view text = is(node.role, field) ? typed_text(tree_, at) : node.name;
    if (text.empty() || is_command(node) || (is(node.role, field) && !reads_fields)) continue;
    // A number before the first words is as likely an id as a count.
    if (has_letter(text)) return mix(label, steady_hash(text));
    label = mix(label, hash_of(text));
  }
  return 0;
}

Hash Identities::lead_of(NodeIndex node) const {
  const NodeIndex around = surroundings_of(node);
  const NodeIndex first = std::max(around, node - std::min(node, max_flat_reach));
  for (NodeIndex at = node; at-- > first;) {
    if (tree_[at].role == Role::text) return steady_hash(tree_[at].name);
    if (tree_[at].role == Role::heading) break;
  }
  return 0;
}

// A list of one has no twins to show that it is a list, but its only row looks like this.
Hash Identities::card_of(NodeIndex node) const {
  NodeIndex card = 0;
  for (NodeIndex at = surroundings_of(node);
       at != 0 && tree_[at].role == Role::generic && tree_[at].end - at <= max_card_nodes; at = tree_[at].parent) {
    const Node& outer = tree_[tree_[at].parent];
    const bool fills_window = outer.role == Role::window && tree_[at].parent + 1 == at && outer.end == tree_[at].end;
    const bool is_whole_page = fills_window || texts_before_[tree_[at].end] - texts_before_[at] == texts_before_.back();
    if (!is_whole_page) card = at;
  }
  // A desktop has no live regions to mark a status by, but it follows its buttons, where a record leads them.
  const NodeIndex end = tree_[node].has(invokable) ? node : tree_[card].end;
  for (NodeIndex at = card; card != 0 && at < end; ++at) {
    const Node& text = tree_[at];
    const bool is_status = text.has(live) || tree_[text.parent].has(live);
    if ((text.role == Role::text || text.role == Role::heading) && !is_status && has_letter(text.name))
      return steady_hash(text.name);
  }
  return 0;
}

bool Identities::stays_in_card(const Fingerprint& shown, NodeIndex node) {
  const Span near{node - std::min(node, max_card_nodes), std::min(tree_.size(), node + max_card_nodes)};
  const auto [first, last] = of(node).in_row ? of(node).span : near;
  for (NodeIndex at = first; shown.card != 0 && at < last; ++at) {
    if (steady_hash(tree_[at].name) == shown.card) return true;
  }
  return shown.card == 0;
}

bool Identities::holds_twin(NodeIndex ancestor, NodeIndex node) const {
  return (previous_twin_[node] != 0 && previous_twin_[node] >= ancestor) ||
         (next_twin_[node] != 0 && next_twin_[node] < tree_[ancestor].end);
}

NodeIndex Identities::surroundings_of(NodeIndex node) const {
  const auto texts_in = [&](NodeIndex at) { return texts_before_[tree_[at].end] - texts_before_[at]; };
  NodeIndex around = node;
  while (around != 0 && texts_in(around) == texts_in(node)) around = tree_[around].parent;
  return around;
}

NodeIndex Identities::row_of(NodeIndex node) const {
  if (is_container(tree_[node])) return node;
  const bool has_twins = previous_twin_[node] != 0 || next_twin_[node] != 0;
  NodeIndex row = node;
  for (NodeIndex at = node; at != 0; at = tree_[at].parent) {
    if (is(tree_[at].role, record) && (at == node || !holds_twin(at, node))) return at;
    if (is_container(tree_[at]) || holds_twin(at, node) || tree_[at].end - at > max_row_nodes) break;
    if (has_twins || is_record(tree_[at])) row = at;
  }
  return row;
}

// Twins with no row of their own are known by what lies between them, on the side where their text is.
Identities::Span Identities::extent_of(NodeIndex node, bool text_precedes, bool text_follows) const {
  const NodeIndex row = row_of(node);
  Span own{row, tree_[row].end};
  // A row of a tree is the same whichever of those below it are open.
  for (NodeIndex at = row + 1; tree_[row].role == Role::treeitem && at < own.second; ++at) {
    if (tree_[at].role == Role::treeitem) own.second = at;
  }
  const bool has_twins = previous_twin_[node] != 0 || next_twin_[node] != 0;
  const bool says_more = texts_before_[own.second] - texts_before_[own.first] > (tree_[node].name.empty() ? 0U : 1U);
  if (!has_twins || says_more) return own;
  const NodeIndex around = surroundings_of(node);
  const NodeIndex first = std::max({around, previous_twin_[node] + 1, row - std::min(row, max_flat_reach)});
  const NodeIndex limit = next_twin_[node] != 0 ? next_twin_[node] : tree_.size();
  const NodeIndex last = std::min({tree_[around].end, std::max(limit, own.second), own.second + max_flat_reach});
  return {text_precedes || !text_follows ? std::min(first, row) : row, text_follows ? last : own.second};
}

void Identities::compute_twins(NodeIndex first) {
  std::vector<NodeIndex> twins{first};
  while (next_twin_[twins.back()] != 0) twins.push_back(next_twin_[twins.back()]);
  const NodeIndex last = twins.back();
  const bool text_precedes = texts_before_[first] > texts_before_[surroundings_of(first)];
  const bool text_follows = texts_before_[tree_[surroundings_of(last)].end] > texts_before_[tree_[last].end];

  Hash steady_order = 0;
  Hash all_rows = 0;
  for (std::size_t place = 0; place < twins.size(); ++place) {
    const NodeIndex node = twins[place];
    Fingerprint& print = prints_[node];
    computed_[node] = true;
    if (is_container(tree_[node])) continue;
    const NodeIndex row = row_of(node);
    print.in_row = twins.size() > 1 || row != node || is_record(tree_[node]);
    print.is_alone = twins.size() == 1;
    print.lead = lead_of(node);
    const NodeIndex around = print.in_row ? 0 : surroundings_of(node);
    const Span span = print.in_row ? extent_of(node, text_precedes, text_follows) : Span{around, tree_[around].end};
    print.span = span;
    print.row = text_in(span);
    if (!print.in_row && is(tree_[node].role, control)) print.card = card_of(node);
    if (!print.in_row) continue;
    print.label = label_of(span, true);
    Hash steady = 0;
    for (NodeIndex at = span.first; at < std::min(span.second, span.first + max_row_nodes); ++at) {
      const Hash text = text_hash(tree_, at);
      if (text == 0) continue;
      if (!is_command(tree_[at])) print.content = mix(print.content, text);
      steady = mix(mix(steady, steady_hash(tree_[at].name)), hash_of(typed_text(tree_, at)));
    }
    if (print.label != 0) print.drift = {print.content, mix(steady, print.label), print.label};
    steady_order = mix(steady_order, steady);
    all_rows += mix(place, print.row);
  }

  boost::unordered_flat_map<Hash, int> counts;
  const auto is_single = [&](Hash hash) { return twins.size() == 1 || counts[hash] == 1; };
  for (const NodeIndex node : twins) {
    if (twins.size() == 1) break;
    ++counts[prints_[node].key()];
    for (std::size_t kind = 0; kind < 3; ++kind) ++counts[mix(kind, prints_[node].drift[kind])];
  }
  for (std::size_t place = 0; place < twins.size(); ++place) {
    Fingerprint& print = prints_[twins[place]];
    print.unique = is_single(print.key());
    // A row may gain or lose buttons; its numbers may move while the list keeps its order; and the rest of it may
    // change under the same label while no other row changes at all.
    const std::array<Hash, 3> conditions{0, steady_order, all_rows - mix(place, print.row)};
    for (std::size_t kind = 0; kind < 3; ++kind) {
      Hash& drift = print.drift[kind];
      drift = drift != 0 && is_single(mix(kind, drift)) ? mix(drift, conditions[kind]) : 0;
    }
  }
}

const Fingerprint& Identities::of(NodeIndex node) {
  if (!computed_[node]) compute_twins(node == 0 ? 0 : first_twin_.at(prints_[node].kin()));
  return prints_[node];
}

// The row's bounds depend on where the twins are, so any ancestor with the same text will do.
bool Identities::has_row(NodeIndex node, Hash row) {
  if (of(node).row == row) return true;
  for (NodeIndex at = node; at != 0 && (at == node || !holds_twin(at, node)); at = tree_[at].parent) {
    if (text_in({at, tree_[at].end}) == row && (at != node || tree_[at].end > at + 1)) return true;
  }
  return false;
}

bool Identities::still_fits(const Fingerprint& shown, NodeIndex node) {
  const Fingerprint& now = of(node);
  if (now.kin() != shown.kin() || !stays_in_card(shown, node)) return false;
  // A heading that was added above an element does not make it another one.
  const bool heading_remains = shown.heading == 0 || std::ranges::binary_search(headings_, shown.heading);
  const bool is_alone = now.is_alone;
  if (now.heading != shown.heading && !(is_alone && heading_remains)) return false;
  if (!shown.in_row && (!now.in_row || (shown.lead != 0 && now.lead == shown.lead))) return true;
  if (has_row(node, shown.row)) return true;
  if (is_lasting_field(tree_, node) && now.lead == shown.lead && (row_of(node) == node || now.label == shown.label))
    return true;
  // A twin that appears in another part of the page says nothing about this element.
  if (!shown.in_row) return !holds_twin(tree_[row_of(node)].parent, node);
  // The same first words do not make the same record, so they vouch only for what has a name of its own.
  const bool names_itself = is_alone && shown.is_alone && !is_command(tree_[node]);
  for (std::size_t kind = 0; kind < (names_itself ? 3 : 2); ++kind) {
    if (shown.drift[kind] != 0 && shown.drift[kind] == now.drift[kind]) return true;
  }
  return false;
}

std::optional<NodeIndex> Identities::counterpart(const Fingerprint& shown) {
  const auto first = first_twin_.find(shown.kin());
  std::optional<NodeIndex> found;
  for (NodeIndex node = first == first_twin_.end() ? 0 : first->second; node != 0; node = next_twin_[node]) {
    if (of(node).label != shown.label) continue;
    if (found) return std::nullopt;
    found = node;
  }
  return shown.unique ? found : std::nullopt;
}

std::optional<NodeIndex> Identities::successor(const Fingerprint& shown) {
  const auto first = first_twin_.find(shown.kin());
  if (!shown.unique || first == first_twin_.end()) return std::nullopt;
  std::optional<NodeIndex> found;
  for (NodeIndex node = first->second; node != 0; node = next_twin_[node]) {
    const Fingerprint& now = of(node);
    if (now.heading != shown.heading || !stays_in_card(shown, node)) continue;
    if (shown.in_row || now.in_row ? !has_row(node, shown.row) : now.lead != shown.lead) continue;
    if (found) return std::nullopt;
    found = node;
  }
  return found;
}

}  // namespace handrail
