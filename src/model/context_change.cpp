#include "model/context_change.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/numbers.hpp"

namespace handrail {
namespace {

using Part = Difference::Part;
using Facts = std::span<const Fact>;
using Differences = std::vector<Difference>;

constexpr std::size_t max_described = 3;
constexpr std::size_t max_described_bytes = 80;

// Choices and entries match only their own kind. Other kinds match each other, so a field may turn into plain text.
int family_of(const Fact& fact) { return fact.kind >= Fact::Kind::choice ? static_cast<int>(fact.kind) : 0; }
bool reads_alike(const Fact& one, const Fact& other) {
  return family_of(one) == family_of(other) && one.text == other.text;
}
bool lies_in(const Fact& fact, const BoxPtr& box) {
  return box && fact.node >= box->span.first && fact.node < box->span.second;
}

std::string run_together(Facts facts) {
  std::string text;
  for (const Fact& fact : facts) text += fact.text;
  std::erase(text, ' ');
  return text;
}

// Pairs removed facts with those added in their place.
void add_gap(Differences& found, Part part, Facts went, Facts came, const Fact* first) {
  // A text search splits the text that it finds into a node of its own.
  if (went.size() != came.size() && !went.empty() && !came.empty() && run_together(went) == run_together(came)) return;
  std::vector<bool> is_taken(came.size());
  for (const Fact& was : went) {
    std::optional<std::size_t> partner;
    const std::string wording = split_numbers(was.text).wording;
    for (std::size_t at = 0; at < came.size(); ++at) {
      if (is_taken[at] || family_of(came[at]) != family_of(was)) continue;
      const bool is_likely = split_numbers(came[at].text).wording == wording || came[at].handle == was.handle;
      if (!partner || is_likely) partner = at;
      if (is_likely) break;
    }
    if (partner) is_taken[*partner] = true;
    found.push_back({part, was, partner ? std::optional(came[*partner]) : std::nullopt,
                     mix(static_cast<Hash>(part), static_cast<Hash>(&was - first))});
  }
  for (std::size_t at = 0; at < came.size(); ++at) {
    if (!is_taken[at]) found.push_back({part, std::nullopt, came[at], mix(static_cast<Hash>(part), ~Hash{0})});
  }
}

// By their longest common subsequence, so that two texts that have changed places are a change.
Differences align(Part part, Facts was, Facts now) {
  const std::size_t width = now.size() + 1;
  std::vector<std::uint16_t> common((was.size() + 1) * width);
  for (std::size_t row = was.size(); row-- > 0;) {
    for (std::size_t column = now.size(); column-- > 0;) {
      const std::size_t at = row * width + column;
      common[at] = reads_alike(was[row], now[column]) ? static_cast<std::uint16_t>(common[at + width + 1] + 1)
                                                      : std::max(common[at + width], common[at + 1]);
    }
  }
  Differences found;
  std::size_t row = 0;
  std::size_t column = 0;
  while (row < was.size() || column < now.size()) {
    const std::size_t first_row = row;
    const std::size_t first_column = column;
    while (row < was.size() && column < now.size() && !reads_alike(was[row], now[column]))
      ++(common[(row + 1) * width + column] >= common[row * width + column + 1] ? row : column);
    const bool is_last = row == was.size() || column == now.size();
    if (is_last) std::tie(row, column) = std::pair(was.size(), now.size());
    add_gap(found, part, was.subspan(first_row, row - first_row), now.subspan(first_column, column - first_column),
            was.data());
    if (!is_last) std::tie(row, column) = std::pair(row + 1, column + 1);
  }
  return found;
}

class Comparison {
 public:
  Comparison(const ElementContext& shown, Contexts& contexts, NodeIndex node, const Evidence& evidence)
      : shown_(shown),
        contexts_(contexts),
        tree_(contexts.tree()),
        node_(node),
        now_(contexts.of(node)),
        evidence_(evidence),
        is_replaced_(shown.own.handle != now_->own.handle) {}

  Differences run() {
    if (shown_.hash == now_->hash) return {};
    if (shown_.role != now_->role || shown_.own.text != now_->own.text) keep({{Part::name, shown_.own, now_->own, 1}});
    compare_headers();
    if (shown_.row) compare_near(Part::row, *shown_.row, now_->row ? now_->row : now_->pane);
    if (shown_.pane) compare_near(Part::pane, *shown_.pane, now_->pane ? now_->pane : now_->row);
    if (now_->row && now_->has_twins && !(shown_.row && shown_.has_twins)) require_known_row();
    for (const Box* box = shown_.outer.get(); box != nullptr; box = box->outer.get()) compare_outer(*box);
    return std::move(found_);
  }

 private:
  std::optional<NodeIndex> ancestor(Handle handle) const {
    for (NodeIndex at = node_; handle != Handle(); at = tree_[at].parent) {
      if (tree_[at].handle == handle) return at;
      if (at == 0) break;
    }
    return std::nullopt;
  }

  void compare_headers() {
    Differences all = align(Part::header, shown_.headers, now_->headers);
    // Whether loose text counts as a header depends on nearby rows. It is compared as part of a box anyway.
    std::erase_if(all, [](const Difference& each) {
      return !(each.was && each.now) && (each.was ? each.was : each.now)->kind == Fact::Kind::text;
    });
    // A heading inserted between an element and its own heading, such as an error summary, does not replace that.
    if (!shown_.has_twins && !now_->has_twins && !is_replaced_) {
      std::erase_if(all, [&](const Difference& each) { return !each.was || still_stands(*each.was); });
    }
    keep(std::move(all));
  }

  bool still_stands(const Fact& header) const {
    const std::optional<NodeIndex> node = tree_.find(header.handle);
    return node && tree_[*node].role == Role::heading && tree_[*node].name == header.text && *node < node_ &&
           tree_.encloses(tree_[*node].parent, node_);
  }

  void compare_near(Part part, const Box& was, const BoxPtr& successor) {
    if (successor && successor->hash == was.hash) return;
    std::optional<NodeIndex> box = ancestor(was.handle);
    if (!box && successor) box = ancestor(successor->handle);
    const BoxPtr now = box ? contexts_.box_of(*box, Contexts::Extent::wide_near) : successor;
    Differences all = align(part, was.facts, now ? Facts(now->facts) : Facts());
    if (!was.is_whole) std::erase_if(all, [](const Difference& each) { return !each.was; });
    // Rows may be added and removed. If most have gone, it is a different list.
    const auto is_entry = [](const Fact& fact) { return fact.kind == Fact::Kind::entry; };
    const auto has_gone = [&](const Difference& each) { return each.was && is_entry(*each.was); };
    const bool affects_list =
        part == Part::pane && !shown_.row && (shown_.role == Role::button || shown_.role == Role::textbox);
    const bool is_another =
        affects_list && 2 * std::ranges::count_if(all, has_gone) > std::ranges::count_if(was.facts, is_entry);
    std::erase_if(all, [&](const Difference& each) {
      return is_entry(each.was ? *each.was : *each.now) && !(is_another && each.was);
    });
    keep(std::move(all));
  }

  // A one-row list has grown, and its first node may have been reused for a new row.
  void require_known_row() {
    const Facts label = label_in(*now_->row, node_);
    const auto was_seen = [&](const Box* box) {
      return box != nullptr &&
             std::ranges::any_of(box->facts, [&](const Fact& fact) { return fact.text == label.back().text; });
    };
    if (label.empty() || was_seen(shown_.row.get()) || was_seen(shown_.pane.get())) return;
    for (const Box* box = shown_.outer.get(); box != nullptr; box = box->outer.get()) {
      if (was_seen(box)) return;
    }
    if (now_->row->handle == Handle()) found_.push_back({Part::row, std::nullopt, label.back(), 2});
  }

  void compare_outer(const Box& was) {
    for (const Box* box = now_->outer.get(); box != nullptr; box = box->outer.get()) {
      if (box->hash == was.hash) return;
    }
    // If the box was replaced, search all the element's present ancestors.
    const std::optional<NodeIndex> same = ancestor(was.handle);
    std::optional<Differences> best;
    for (NodeIndex at = same.value_or(tree_[node_].parent);; at = tree_[at].parent) {
      Differences all = align(Part::outer, was.facts, contexts_.box_of(at, Contexts::Extent::wide_start)->facts);
      if (!was.is_whole || !same) std::erase_if(all, [](const Difference& each) { return !each.was; });
      if (!best || all.size() < best->size()) best = std::move(all);
      if (same || at == 0 || best->empty()) break;
    }
    keep(std::move(*best));
  }

  void keep(Differences all) {
    for (Difference& each : all) {
      if (!is_elsewhere(each) && !is_harmless(each) && !changes_by_itself(each)) found_.push_back(std::move(each));
    }
  }

  // The change is in an ancestor but not about this element, or a nearer part already reports it.
  bool is_elsewhere(const Difference& each) const {
    if (each.part == Part::name) return false;
    const Fact& fact = each.was ? *each.was : *each.now;
    const ElementContext& context = each.was ? shown_ : *now_;
    const bool is_choice = fact.kind == Fact::Kind::choice || fact.kind == Fact::Kind::selection;
    if (fact.node == context.own.node && fact.kind != Fact::Kind::value) return true;
    if (each.part == Part::outer && (lies_in(fact, context.row) || lies_in(fact, context.pane))) return true;
    if (each.part == Part::outer && fact.node >= context.list.first && fact.node < context.list.second) return true;
    if (!shown_.row || each.part == Part::header) return false;
    return each.part == Part::outer ? fact.in_record || fact.kind == Fact::Kind::selection : is_choice;
  }

  bool is_harmless(const Difference& each) const {
    if (!each.was) return is_harmless_addition(each);
    const Fact::Kind kind = each.was->kind;
    if (each.now) return kind != Fact::Kind::entry && shown_.role == now_->role && is_harmless_change(each);
    if (each.part == Part::outer) return !shown_.in_dialog && kind != Fact::Kind::heading && kind != Fact::Kind::choice;
    return each.part == Part::pane && kind == Fact::Kind::control;
  }

  // Additions leave what the caller saw intact, except that they change a dialog's question or a selection.
  bool is_harmless_addition(const Difference& each) const {
    const Fact& fact = *each.now;
    if (each.part == Part::header || (is_replaced_ && each.part == Part::row && shown_.has_twins)) return false;
    if (fact.kind == Fact::Kind::choice || fact.kind == Fact::Kind::selection) return each.part != Part::pane;
    return !shown_.in_dialog || shown_.row || shown_.role != Role::button || fact.kind == Fact::Kind::control ||
           fact.may_grow;
  }

  bool is_harmless_change(const Difference& each) const {
    const Fact& was = *each.was;
    const Fact& now = *each.now;
    if (now.may_grow && !was.text.empty() && now.text.starts_with(was.text) && was.kind != Fact::Kind::value &&
        !has_letter(now.text.substr(was.text.size(), 1)) && !is_digit(now.text[was.text.size()]) &&
        (!shown_.has_twins || each.part != Part::row || is_named()))
      return true;
    const bool in_own_row = shown_.row && (each.part == Part::row || each.part == Part::pane);
    if (in_own_row && was.kind == Fact::Kind::picture) return shown_.label != 0 && is_named();
    if (was.kind != Fact::Kind::value && moved_with_clock(was.text, now.text, evidence_.elapsed_seconds))
      return !in_own_row || is_named();
    if (shown_.in_dialog || in_own_row || was.kind == Fact::Kind::value) return false;
    const bool is_far = each.part == Part::outer || (each.part == Part::header && was.kind == Fact::Kind::text) ||
                        (each.part == Part::pane && shown_.pane->is_page && was.node > shown_.own.node);
    if (is_far && was.kind != Fact::Kind::heading) return without_counts(was.text) == without_counts(now.text);
    const bool is_place = shown_.role == Role::link || shown_.role == Role::tab || shown_.role == Role::treeitem;
    const bool has_badge = each.part == Part::name ? is_place : was.kind != Fact::Kind::text;
    return has_badge && without_badge(was.text) == without_badge(now.text);
  }

  // Whether unchanged text still distinguishes its row from the others.
  bool is_named() const {
    return (shown_.label != 0 && shown_.is_label_unique && shown_.label == now_->label) ||
           (shown_.is_wording_unique && shown_.wording == now_->wording);
  }

  bool changes_by_itself(const Difference& each) const {
    const auto* const self_changing = evidence_.self_changing;
    const auto was_seen = [&](Hash place) { return self_changing->contains(place); };
    return self_changing != nullptr && (was_seen(each.place) || std::ranges::all_of(each.places(), was_seen));
  }

  const ElementContext& shown_;
  Contexts& contexts_;
  const Tree& tree_;
  NodeIndex node_;
  ContextPtr now_;
  const Evidence& evidence_;
  bool is_replaced_;
  Differences found_;
};

}  // namespace

bool Difference::is_tick() const { return places().front() != place; }

std::vector<Hash> Difference::places() const {
  if (!was || was->kind == Fact::Kind::entry || (now && was->text == now->text)) return {place};
  const Numbered before = split_numbers(was->text);
  const Numbered after = now ? split_numbers(now->text) : Numbered{before.wording, {}};
  if (before.wording != after.wording)
    return {!was->text.empty() && now->text.starts_with(was->text) ? mix(place, 0) : place};
  // A feed's lines shift and drop off, so they are matched by their text.
  const bool may_be_feed = (part == Part::pane || part == Part::outer) && has_letter(before.wording);
  std::vector<Hash> found;
  for (std::size_t at = 0; at < before.numbers.size() && (now || may_be_feed); ++at) {
    if (at >= after.numbers.size() || before.numbers[at] != after.numbers[at])
      found.push_back(mix(mix(may_be_feed ? 0 : place, hash_of(before.wording)), at + 1));
  }
  return found.empty() ? std::vector{place} : found;
}

std::vector<Difference> changes_of_meaning(const ElementContext& shown, Contexts& contexts, NodeIndex node,
                                           const Evidence& evidence) {
  return Comparison(shown, contexts, node, evidence).run();
}

bool is_same_record(const ElementContext& shown, const ElementContext& now, std::span<const Difference> changes,
                    Handle subject) {
  const bool has_joined = !shown.row && now.row && now.has_twins;
  const BoxPtr& row = has_joined ? shown.pane : shown.row;
  if (!row) return true;
  const auto is_own_doing = [&](const Difference& each) {
    return each.was && each.was->handle == subject && subject != Handle();
  };
  std::vector<const Fact*> lost;
  for (const Difference& each : changes) {
    if (each.part != Part::row && each.part != Part::pane) continue;
    if (!each.was && each.part == Part::row && !shown.row) return false;
    if (each.was && !is_own_doing(each) && each.was->kind != Fact::Kind::entry) lost.push_back(&*each.was);
  }
  const auto is_lost = [&](const Fact& fact) {
    return std::ranges::any_of(lost,
                               [&](const Fact* each) { return each->node == fact.node && each->kind == fact.kind; });
  };
  // An editor that still holds its own text is the same, whatever changed around it.
  const auto own = std::ranges::find_if(row->facts, [&](const Fact& fact) {
    return fact.node == shown.own.node && fact.kind == Fact::Kind::value && has_letter(fact.text);
  });
  if (lost.empty() || (has_joined && own != row->facts.end() && !is_lost(*own))) return true;
  const Facts label = label_in(*row, shown.own.node);
  const auto names_it = [&](const Fact& fact) {
    return is_lost(fact) && fact.kind != Fact::Kind::control && fact.kind != Fact::Kind::picture &&
           (has_letter(fact.text) || std::ranges::any_of(fact.text, is_digit));
  };
  if (std::ranges::any_of(label, names_it)) return false;
  const bool was_typed_in = std::ranges::any_of(changes, [&](const Difference& each) {
    return each.part == Part::row && is_own_doing(each) && each.was->kind == Fact::Kind::value;
  });
  return was_typed_in || (!label.empty() && shown.is_label_unique && now.is_label_unique);
}

std::string describe_changes(std::span<const Difference> changes) {
  std::vector<std::string> parts;
  for (const auto& [part, was, now, place] : changes) {
    std::string before = was ? was->text : "";
    std::string after = now ? now->text : "";
    // Long texts may differ only near their ends.
    const auto same = static_cast<std::size_t>(std::ranges::mismatch(before, after).in1 - before.begin());
    if (const std::size_t cut = before.rfind(' ', same - std::min(same, max_described_bytes / 4));
        same > max_described_bytes / 2 && cut != std::string::npos) {
      before.replace(0, cut + 1, "…");
      after.replace(0, cut + 1, "…");
    }
    const auto shown = [](const std::string& text) { return quote_brief(collapse_space(text), max_described_bytes); };
    std::string text = fmt::format("{} is now {}", shown(before), shown(after));
    const Fact::Kind kind = (was ? was : now)->kind;
    const bool is_choice = kind == Fact::Kind::choice || kind == Fact::Kind::selection;
    if (!now) text = shown(before) + (is_choice ? " is no longer chosen" : " is gone");
    if (!was) text = shown(after) + (is_choice ? " is now chosen" : " is new");
    if (was && now && is_choice) text = fmt::format("{} is chosen instead of {}", shown(after), shown(before));
    if (was && now && kind == Fact::Kind::value)
      text = fmt::format("a field holds {} instead of {}", shown(after), shown(before));
    if (kind == Fact::Kind::entry) text = "the list beside it has other rows";
    if (was && now && was->text == now->text) text = "its role is another";
    if (std::ranges::count(parts, text) == 0) parts.push_back(std::move(text));
  }
  if (parts.size() > max_described) {
    parts[max_described] = "and " + count_of(parts.size() - max_described, "more change");
    parts.resize(max_described + 1);
  }
  return join(parts, "; ");
}

}  // namespace handrail
