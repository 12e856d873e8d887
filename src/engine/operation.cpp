#include "engine/operation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/text.hpp"
#include "engine/changes.hpp"

namespace handrail {
namespace {

constexpr Millis locator_patience{1000};
constexpr Millis state_patience{2000};
// "Nothing changed" is a strong claim, so it waits for one last sign of life.
constexpr Millis last_chance{120};
constexpr Millis reporting_reserve{1500};

bool needs_enabled(const Primitive& primitive) {
  return !std::holds_alternative<Hover>(primitive) && !std::holds_alternative<Reveal>(primitive) &&
         !std::holds_alternative<Scroll>(primitive) && !std::holds_alternative<PlaceCursor>(primitive);
}

// The text inside a disabled button is as disabled as the button.
bool is_disabled(const Element& element) {
  const Tree& tree = element.tree();
  NodeIndex at = element.index;
  while (at != 0 && !is(tree[at].role, control) && !tree[at].has(disabled)) at = tree[at].parent;
  return tree[at].has(disabled);
}

// The same node in a later view, if it still has the same name.
std::optional<NodeIndex> unchanged_in(const View& later, const Node& node) {
  const auto now = later.identities.find(node.handle);
  return now && later.tree[*now].name == node.name ? now : std::nullopt;
}

std::ptrdiff_t count_shown(const Tree& tree) {
  return std::ranges::count_if(std::views::iota(NodeIndex{0}, tree.size()),
                               [&](NodeIndex at) { return !tree[at].is_hidden; });
}

JsonObject post_state(const Node& node) {
  const auto names = state_names(node.flags);
  JsonArray states(names.begin(), names.end());
  if (!node.has(disabled)) states.insert(states.begin(), "enabled");
  JsonObject state{{"role", role_name(node.role)}, {"name", node.name}, {"states", std::move(states)}};
  if (!node.value.empty() || node.has(editable)) state["value"] = node.value;
  return state;
}

}  // namespace

void unsupported(const Element& element, std::string_view what, std::string suggestion) {
  throw Error(Code::action_not_supported, fmt::format("{} {}", element.mention(), what), std::move(suggestion));
}

Element Operation::resolve(std::string_view target, Deadline patience) {
  if (target.empty())
    return {.view = unused_look_ ? std::exchange(unused_look_, nullptr) : session_.look({}, limits_.deadline)};
  for (;;) {
    const ViewPtr view =
        unused_look_ ? std::exchange(unused_look_, nullptr) : session_.look_for(target, {}, limits_.deadline);
    const bool may_appear =
        !parse_ref(target) && !patience.passed() && locate(view->tree, parse_locator(target)).empty();
    if (!may_appear) return session_.resolve(view, target);
    session_.backend().await_change(patience.within(poll_interval));
  }
}

Element Operation::find(std::string_view target) {
  Element element = resolve(target, limits_.deadline.sparing(reporting_reserve).within(locator_patience));
  if (element.rebound) note_rebinding(element);
  unused_look_ = element.view;
  return element;
}

Element Operation::find_opener(std::string_view target) {
  if (const auto& opener = session_.opener; opener && parse_ref(target) == opener->first.ref) {
    const ViewPtr view = unused_look_ = session_.look({}, limits_.deadline);
    if (view->tree.conceals(opener->first.node().handle) && view->identities.find(opener->second)) {
      before_ = latest_ = view;
      return subject_ = opener->first;
    }
  }
  return find(target);
}

std::string Operation::keys_receiver() {
  if (written_field_ == 0) return "";
  unused_look_ = session_.look({}, limits_.deadline);
  const bool is_reachable = session_.refs.locate(written_field_, *unused_look_).has_value();
  return is_reachable ? ref_id(written_field_) : "";
}

bool Operation::hides_subject() const {
  return latest_ && subject_.view && latest_->tree.conceals(subject_.node().handle);
}

void Operation::remember_opener() {
  if (!hides_subject() || !subject_.node().has(collapsed)) return;
  const Tree& tree = latest_->tree;
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    const bool is_popup =
        tree[at].role == Role::menu || tree[at].role == Role::listbox || is(tree[at].role, dialog_box);
    if (!is_popup || subject_.view->identities.find(tree[at].handle)) continue;
    session_.opener = {subject_, tree[at].handle};
    return;
  }
}

void Operation::note_rebinding(const Element& element) {
  note(fmt::format("e{} was re-rendered; this is the one element that fits it", element.ref));
}

bool Operation::is_unchanged() const {
  return latest_ && count_shown(latest_->tree) == count_shown(before_->tree) &&
         latest_->tree[0].url == before_->tree[0].url;
}

bool Operation::deliver(std::string_view target, const Plan& plan, const std::optional<Primitive>& if_unfocusable) {
  if (unsettled_) observe();
  const Deadline patience = limits_.deadline.sparing(reporting_reserve).within(limits_.patience);
  bool rebound = false;
  bool is_unfocusable = false;
  for (;;) {
    const Element element = resolve(target, patience.within(locator_patience));
    rebound = rebound || element.rebound;
    latest_ = element.view;
    if (!delivered_) before_ = element.view;
    if (!subject_.view || (!delivered_ && subject_.ref == element.ref)) subject_ = element;
    std::optional<Primitive> primitive = plan(element);
    if (primitive && if_unfocusable && is_unfocusable) primitive = if_unfocusable;
    if (primitive && needs_enabled(*primitive) && is_disabled(element)) {
      outcome_ = {.obstacle = Obstacle{.kind = Obstacle::Kind::disabled}};
    } else if (limits_.deadline.is_cancelled()) {
      throw Error(Code::timeout, "The command was cancelled", "Run `snapshot` to see where things stand.");
    } else {
      outcome_ =
          primitive ? session_.backend().perform(element.target(), *primitive, limits_.deadline.firm()) : Outcome();
    }
    const std::optional<Obstacle>& obstacle = outcome_.obstacle;
    if (!obstacle) {
      if (rebound) note_rebinding(element);
      unsettled_ = primitive.has_value();
      delivered_ = delivered_ || unsettled_;
      return unsettled_;
    }
    is_unfocusable = is_unfocusable || obstacle->kind == Obstacle::Kind::unfocusable;
    if (patience.passed() || obstacle->kind == Obstacle::Kind::refused) give_up(element, *obstacle);
    if (obstacle->kind != Obstacle::Kind::changed) session_.backend().await_change(patience.within(poll_interval / 2));
  }
}

bool Operation::deliver(const Element& element, Primitive primitive) {
  return deliver(ref_id(element.ref), [&](const Element&) { return primitive; });
}

void Operation::give_up(const Element& element, const Obstacle& obstacle) {
  const std::string who = element.mention();
  const auto refusal = [&](std::string_view why, std::string suggestion) {
    return Error(Code::action_failed, fmt::format("{} {}", who, why), std::move(suggestion));
  };
  const std::string detail = printable(abbreviate(obstacle.detail, 120));
  switch (obstacle.kind) {
    case Obstacle::Kind::covered: {
      const ViewPtr view = session_.look({}, limits_.deadline);
      const auto node = view->identities.find(obstacle.cover);
      const std::string cover = node ? session_.element(view, *node).mention() : "something";
      throw refusal(fmt::format("is covered by {} ({})", cover, detail),
                    "Close what covers it, with its own button or `press Escape`, then retry.");
    }
    case Obstacle::Kind::disabled:
      throw refusal("is disabled", "Do what enables it, or allow more time with --timeout.");
    case Obstacle::Kind::moving:
      throw refusal("keeps moving", "Wait for it to stop, or `focus` it and `press Enter`.");
    case Obstacle::Kind::unreachable:
      throw refusal("cannot be reached by the pointer: " + detail,
                    "Open what holds it, or `focus` it and `press Enter`.");
    case Obstacle::Kind::unfocusable:
      throw refusal("does not take the focus", "Use `click`, or address the field inside it.");
    case Obstacle::Kind::refused:
      throw refusal("was left as it is: " + detail, "Try another value, action or element.");
    case Obstacle::Kind::changed:
      break;
  }
  throw refusal("changed every time that it was about to be reached", "Wait until the page is calmer, then retry.");
}

void Operation::begin_without_subject() {
  before_ = session_.last_view;
  delivered_ = unsettled_ = true;
}

// What was delivered has landed, so a page that cannot be read now is no failure of the action.
void Operation::look_again() {
  try {
    latest_ = session_.look({}, busy_.empty() ? limits_.deadline : limits_.deadline.within(reporting_reserve));
    blocker_.reset();
  } catch (const Error& error) {
    latest_ = nullptr;
    blocker_ = error;
  }
}

ViewPtr Operation::observe() {
  if (!unsettled_) return latest_;
  unsettled_ = false;
  busy_ = session_.backend().settle(limits_.deadline.sparing(reporting_reserve));
  look_again();
  return latest_;
}

bool Operation::await(const std::function<bool(const ViewPtr&)>& holds, Millis limit) {
  observe();
  const Millis longest =
      limits_.patience > Millis(3000) ? limits_.patience : std::min(limits_.patience, state_patience);
  const Deadline patience = limits_.deadline.sparing(reporting_reserve / 3).within(std::min(limit, longest));
  for (;; look_again()) {
    if (blocker_) {
      throw Error(blocker_->code, "The input was sent, but its effect is not confirmed. " + blocker_->message,
                  blocker_->suggestion);
    }
    if (holds(latest_)) return true;
    if (patience.passed()) return false;
    session_.backend().await_change(patience.within(poll_interval));
  }
}

bool Operation::confirm(const std::function<bool(const Element&)>& holds, Millis limit) {
  return await(
      [&](const ViewPtr&) {
        const auto now = subject_now();
        return !now || holds(*now);
      },
      limit);
}

std::optional<Element> Operation::follow(const Element& element) {
  if (!latest_ || element.ref == 0) return std::nullopt;
  if (const auto found = session_.refs.locate(element.ref, *latest_)) return Element{latest_, found->node, element.ref};
  const Fingerprint& was = element.view->identities.of(element.index);
  auto node = latest_->identities.find(element.node().handle);
  // A node that was recycled for another row says nothing about this one.
  if (node && was.in_row && !element.node().has(editable) && latest_->identities.of(*node).label != was.label)
    node.reset();
  if (!node && !latest_->tree.conceals(element.node().handle)) node = latest_->identities.counterpart(was);
  return node ? std::optional(Element{latest_, *node, element.ref}) : std::nullopt;
}

void Operation::carry_row() {
  if (!latest_ || subject_.ref == 0) return;
  const Element from = carried_.view ? carried_ : subject_;
  View& before = *from.view;
  const NodeIndex field = from.index;
  const auto unchanged = [&](NodeIndex was) { return unchanged_in(*latest_, before.tree[was]); };
  const NodeIndex last = std::min(before.tree.size(), field + max_row_nodes);
  for (NodeIndex was = field - std::min(field - 1, max_row_nodes); was < last; ++was) {
    const Fingerprint& print = before.identities.of(was);
    const auto now = unchanged(was);
    if (!now || (was != field && (!print.in_row || field < print.span.first || field >= print.span.second))) continue;
    // Typing can also filter a list, so other text may have changed only within the field's own record.
    const auto span = std::views::iota(print.span.first, print.span.second);
    const auto is_as_it_was = [&](NodeIndex at) { return before.tree[at].name.empty() || unchanged(at).has_value(); };
    const bool shares_record = before.identities.of(field).in_row && print.span == before.identities.of(field).span;
    if (was == field || shares_record || std::ranges::all_of(span, is_as_it_was))
      session_.refs.carry(before, was, *latest_, *now);
    if (was == field) carried_ = {latest_, *now, subject_.ref};
  }
}

// "Play" that the click turned into "Pause" is the same button, and so is one whose click changed the status beside
// it. The next entry of a list sliding into its place is not.
void Operation::carry_renamed_subject() {
  const auto node = subject_.ref == 0 ? std::nullopt : latest_->identities.find(subject_.node().handle);
  if (!node || latest_->tree[*node].role != subject_.node().role) return;
  const Fingerprint& was = subject_.view->identities.of(subject_.index);
  const Fingerprint& now = latest_->identities.of(*node);
  if (was.scope != now.scope || was.heading != now.heading) return;
  const bool is_renamed = was.own != now.own;
  // The action changed its own row after the first words, and no other row.
  if (was.in_row && !is_renamed && was.drift[2] != 0 && was.drift[2] == now.drift[2]) {
    for (NodeIndex at = was.span.first; at < was.span.second; ++at) {
      const auto same = unchanged_in(*latest_, subject_.tree()[at]);
      if (same) session_.refs.carry(*subject_.view, at, *latest_, *same);
    }
  }
  bool is_same = !now.in_row;
  if (was.in_row) {
    is_same = is_renamed && was.drift[0] != 0 && (now.in_row ? was.content == now.content : was.lead == now.lead);
  } else if (is_renamed) {
    is_same = !subject_.view->identities.has_twin_of(now);
  }
  if (is_same) session_.refs.carry(*subject_.view, subject_.index, *latest_, *node);
}

void Operation::note_focus() {
  const auto was = before_->tree.first_with(focused);
  const auto now = latest_->tree.first_with(focused);
  if (!now || (was && before_->tree[*was].handle == latest_->tree[*now].handle)) return;
  const auto subject = subject_now();
  if (subject && (latest_->tree.encloses(*now, subject->index) || subject->index == *now)) return;
  const Element element = session_.element(latest_, *now);
  notes_.push_back({"focus", "focus is on " + element.mention(), {{"ref_id", ref_id(element.ref)}}});
}

Reply Operation::finish(std::string_view action, std::string headline) {
  observe();
  if (delivered_ && latest_ && before_ && reads_the_same(*before_, *latest_) &&
      session_.backend().await_change(limits_.deadline.within(last_chance))) {
    unsettled_ = true;
    observe();
  }
  Reply reply{.text = std::move(headline), .events = session_.backend().take_events()};
  JsonObject data{{"action", action}};
  if (subject_.ref != 0) data["ref_id"] = ref_id(subject_.ref);
  Changes changes;
  if (latest_ && before_ && delivered_) {
    const bool is_new_page = latest_->tree[0].handle != before_->tree[0].handle;
    // What is in view decides how a new page is folded.
    if (is_new_page && busy_.empty())
      session_.last_snapshot = session_.last_controls = latest_ =
          session_.look({.bounds = true}, Deadline(std::max(limits_.deadline.left(), reporting_reserve)));
    carry_renamed_subject();
    remember_opener();
    changes = report_changes(session_, before_, latest_, {.format = format_});
    if (!is_new_page) note_focus();
    reply.text += "\n" + (changes.text.empty() ? "no change in the tree" : changes.text);
  }
  if (const auto now = subject_now()) {
    data["post_state"] = post_state(now->node());
  } else if (subject_.ref != 0) {
    const bool is_open = hides_subject() && session_.opener && session_.opener->first.ref == subject_.ref;
    const JsonArray states = is_open ? JsonArray{"expanded", "hidden"}
                                     : JsonArray{latest_ || (blocker_ && is_closure(*blocker_)) ? "gone" : "unknown"};
    data["post_state"] = {{"role", role_name(subject_.node().role)}, {"states", states}};
  }
  data["changes"] = std::move(changes.json);
  if (!busy_.empty()) notes_.push_back({"busy", "still busy: " + busy_});
  const bool has_closed = blocker_ && is_closure(*blocker_);
  if (has_closed) notes_.push_back({"closed", blocker_->message});
  if (blocker_ && !has_closed && blocker_->code != Code::dialog_open)
    notes_.push_back({"busy", "the result could not be read: " + blocker_->message});
  reply.events.insert(reply.events.end(), changes.announcements.begin(), changes.announcements.end());
  reply.events.insert(reply.events.end(), notes_.begin(), notes_.end());
  reply.data = std::move(data);
  return reply;
}

void Operation::fail(const std::string& message, std::string suggestion) {
  constexpr Budget brief{.tokens = 600, .refs = 30};
  std::string changes;
  if (latest_ && before_) changes = report_changes(session_, before_, latest_, {.budget = brief}).text;
  throw Error(Code::action_failed, changes.empty() ? message : message + ". What did change:\n" + changes,
              std::move(suggestion));
}

}  // namespace handrail
