#include "engine/binding.hpp"

#include <algorithm>

#include "model/numbers.hpp"

namespace handrail {
namespace {

using Part = Difference::Part;

bool replaces_words(const Difference& change) {
  return change.was && change.now && change.was->kind < Fact::Kind::value && !change.is_tick();
}

bool touches(const Binding::Match& match, Part part) {
  return std::ranges::count(match.changes, part, &Difference::part) != 0;
}

}  // namespace

void Binding::renew(View& view, NodeIndex node) {
  const bool is_same_view = shown_ && digest_ == view.digest && shown_->own.node == node;
  if (!is_same_view) {
    const ContextPtr was = std::exchange(shown_, view.context_of(node));
    // The only remaining row of a list is still a row, though it has no twins now.
    if (was && was->row && !shown_->row && shown_->pane) {
      const auto kept = std::make_shared<ElementContext>(*shown_);
      kept->row = std::exchange(kept->pane, nullptr);
      shown_ = kept;
    }
  }
  digest_ = view.digest;
  flags_ = view.tree[node].flags;
  time_ = view.time;
}

Binding::Match Binding::match_at(View& view, NodeIndex node) const {
  if (digest_ == view.digest && shown_->own.node == node) return {node};
  const Evidence evidence{std::abs(std::chrono::duration<double>(view.time - time_).count()), &self_changing_};
  return {node, changes_of_meaning(*shown_, view.contexts(), node, evidence), view.tree[node].handle != handle()};
}

std::optional<Binding::Match> Binding::match(View& view) const {
  std::optional<NodeIndex> node = view.find(handle());
  // A hidden element still exists, so a look-alike is a different element.
  if (!node && !view.tree.has_hidden(handle())) node = successor(view);
  return node ? std::optional(match_at(view, *node)) : std::nullopt;
}

// Position never identifies an element: its text must have distinguished it from its twins, and must do so now.
std::optional<NodeIndex> Binding::successor(View& view) const {
  const ElementContext& was = *shown_;
  const Tree& tree = view.tree;
  if (!was.is_key_unique) return std::nullopt;
  std::vector<NodeIndex> alike;
  std::vector<NodeIndex> renumbered;
  const std::string wording = split_numbers(was.own.text).wording;
  for (NodeIndex at = 0; at < tree.size(); ++at) {
    const Node& node = tree[at];
    if (node.role != was.role || node.handle.document != handle().document) continue;
    if (node.name == was.own.text || (at == 0 && was.own.node == 0)) {
      alike.push_back(at);
    } else if (wording != was.own.text && split_numbers(node.name).wording == wording) {
      renumbered.push_back(at);
    }
  }
  if (alike.empty()) alike = std::move(renumbered);
  const auto the_one = [&](const auto& fits) {
    std::vector<NodeIndex> found;
    std::ranges::copy_if(alike, std::back_inserter(found), [&](NodeIndex at) { return fits(*view.context_of(at)); });
    return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
  };
  std::optional<NodeIndex> node = the_one([&](const ElementContext& now) { return now.key == was.key; });
  if (!node && was.label != 0 && was.is_label_unique)
    node = the_one([&](const ElementContext& now) { return now.label == was.label; });
  if (!node && was.row && was.is_wording_unique)
    node = the_one([&](const ElementContext& now) { return now.wording == was.wording; });
  if (!node && !was.has_twins && alike.size() == 1) node = alike[0];
  return node ? node : the_one([&](const ElementContext& now) { return match_at(view, now.own.node).changes.empty(); });
}

// Without its self-changing text, the row must still differ from every twin's row.
bool Binding::fits_a_twin(View& view, NodeIndex node) const {
  if (self_changing_.empty() || !shown_->row || view.context_of(node)->key == shown_->key) return false;
  Binding strict = *this;
  strict.self_changing_.clear();
  if (!touches(strict.match_at(view, node), Part::row)) return false;
  return std::ranges::any_of(view.rows().twins_of(node), [&](NodeIndex twin) {
    if (twin == node) return false;
    const Match other = match_at(view, twin);
    return !touches(other, Part::row) && !touches(other, Part::header);
  });
}

std::optional<NodeIndex> Binding::look_alike(View& view, NodeIndex node) const {
  for (NodeIndex at = 1; at < view.tree.size() && shown_->is_key_unique; ++at) {
    if (at == node || view.tree[at].role != shown_->role || view.tree[at].name != shown_->own.text) continue;
    if (const ContextPtr now = view.context_of(at); now->key == shown_->key && now->is_key_unique) return at;
  }
  return std::nullopt;
}

bool Binding::is_beside(Handle field) const {
  const auto has_it = [&](const BoxPtr& box) {
    return box && std::ranges::count(box->facts, field, &Fact::handle) != 0;
  };
  return field != Handle() && (has_it(shown_->row) || has_it(shown_->pane));
}

bool Binding::holds(View& view, const Match& match) const {
  return match.changes.empty() && !fits_a_twin(view, match.node);
}

bool Binding::can_be_read(View& view, const Match& match) const {
  if (match.changes.empty()) return holds(view, match);
  if (touches(match, Part::name) || touches(match, Part::header)) return false;
  if (match.is_replaced && std::ranges::any_of(match.changes, replaces_words)) return false;
  return is_same_record(*shown_, *view.context_of(match.node), match.changes, handle());
}

bool Binding::holds_once_shown(View& view, const Match& match, const Shown& told) const {
  if (match.changes.empty()) return holds(view, match);
  const auto is_folded = [&](const Difference& each) {
    return each.now && !told.folded.empty() && told.folded[each.now->node];
  };
  if (std::ranges::any_of(match.changes, is_folded)) return false;
  const ContextPtr now = view.context_of(match.node);
  // A replaced node is a different element, unless the only change is the caller's own typing.
  const auto is_typing = [&](const Difference& each) {
    return each.was && each.was->handle == told.subject && each.was->kind == Fact::Kind::value;
  };
  const bool was_there = told.before != nullptr && told.before->find(handle());
  if (now->role != shown_->role || (match.is_replaced && !(was_there && std::ranges::all_of(match.changes, is_typing))))
    return false;

  const bool is_subject = told.subject == handle();
  if (told.before != nullptr) {
    const std::optional<Match> earlier = this->match(*told.before);
    // A diff does not show changes from before its base view. A dialog that reopens asks a new question.
    if (earlier ? !holds(*told.before, *earlier) : shown_->in_dialog) return false;
  }
  if (!told.is_read && (told.before == nullptr || (is_subject && std::ranges::any_of(match.changes, replaces_words))))
    return false;
  // A "Play" button that its own click renamed to "Pause" is the same button. The next list item moving up is not.
  if (touches(match, Part::name)) {
    if (!is_subject || told.before == nullptr) return false;
    const Tree& before = told.before->tree;
    for (NodeIndex at = 1; at < before.size() && shown_->label == 0; ++at) {
      if (before[at].role == now->role && before[at].name == now->own.text) return false;
    }
  }
  // A field with its own name may echo its value in the box around it.
  const bool names_itself = is(now->role, field) && !now->own.text.empty() && !shown_->has_twins && !now->has_twins;
  return (is_subject && names_itself) || is_same_record(*shown_, *now, match.changes, told.subject);
}

bool Binding::carries_over(View& view, NodeIndex node, const Shown& told) const {
  const ContextPtr now = view.context_of(node);
  Match match = match_at(view, node);
  if (now->own.text != shown_->own.text) return false;
  // It is only there to be read from.
  if (is(now->role, scope) && !is(now->role, dialog_box) && !is_actionable(view.tree[node])) return true;
  if (!shown_->is_key_unique || !now->is_key_unique) return false;
  if (match.changes.empty()) return holds(view, match);
  // Other words over it, at the start of a box around it or in its dialog, mean another view or another question.
  const std::span<const Fact> title =
      shown_->pane ? label_in(*shown_->pane, shown_->own.node) : std::span<const Fact>();
  const auto is_other = [&](const Difference& each) {
    if (!each.was || each.was->kind >= Fact::Kind::control) return false;
    const bool is_title = each.part == Part::pane && !title.empty() && each.was->node == title.back().node;
    const bool is_column = each.now && view.tree[each.now->node].role == Role::columnheader && each.is_tick();
    return (each.part == Part::header && !is_column) || each.part == Part::outer || is_title || shown_->in_dialog;
  };
  match.is_replaced = false;
  return told.is_read && std::ranges::none_of(match.changes, is_other) && holds_once_shown(view, match, told);
}

bool Binding::holds_through_press(View& view, const Match& match) const {
  constexpr std::uint32_t taken = checked | pressed | selected | expanded | current;
  const Node& node = view.tree[match.node];
  // Tabs and menus act on the press itself.
  if (match.changes.empty() || ((node.flags ^ flags_) & taken) != 0) return true;
  if (!is_same_record(*shown_, *view.context_of(match.node), match.changes, handle())) return false;
  const bool acts_on_release = node.role == Role::button || node.role == Role::link || node.role == Role::menuitem;
  // A field that loses the focus may update a total or its own error.
  return !acts_on_release || std::ranges::none_of(match.changes, [](const Difference& each) {
    return each.part == Part::header ? each.was.has_value() : each.part != Part::outer && replaces_words(each);
  });
}

bool Binding::may_change_by_itself(const Match& match) const {
  return !match.changes.empty() && (was_offered || std::ranges::all_of(match.changes, &Difference::is_tick));
}

void Binding::note_self_changing(View& earlier, NodeIndex was, View& later) {
  const Binding then(earlier, was);
  const std::optional<Match> now = then.match(later);
  for (const Difference& change : now ? now->changes : std::vector<Difference>()) {
    if (!change.is_tick() && !was_offered) continue;
    for (const Hash place : change.places()) self_changing_.insert(place);
  }
}

}  // namespace handrail
