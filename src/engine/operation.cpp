#include "engine/operation.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "engine/changes.hpp"
#include "engine/readback.hpp"

namespace handrail {
namespace {

constexpr Millis locator_patience{1000};
// A clock with seconds ticks within this.
constexpr Millis tick_patience{1250};
constexpr Millis state_patience{2000};
// "Nothing changed" is a strong claim, so it waits for one last sign of life.
constexpr Millis last_chance{120};
constexpr Millis reporting_reserve{1500};
constexpr int max_bounces = 2;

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

// A field that refuses a value may be drawn anew, with the error in its name.
std::optional<NodeIndex> redrawn(const Element& element, View& later) {
  const Node& was = element.node();
  std::optional<NodeIndex> found;
  for (NodeIndex at = 1; at < later.tree.size() && !was.name.empty(); ++at) {
    const Node& node = later.tree[at];
    if (node.role != was.role || node.handle.document != was.handle.document || element.view->find(node.handle) ||
        node.name == was.name || !contains(node.name, was.name))
      continue;
    if (found) return std::nullopt;
    found = at;
  }
  return is(was.role, field) && !element.view->rows().has_twins(element.index) ? found : std::nullopt;
}

// Where an action's effect on an element can be read. That is no leave to act on it.
std::optional<NodeIndex> counterpart(const Element& element, View& later) {
  const Binding binding(*element.view, element.index);
  const ElementContext& was = binding.shown();
  const std::optional<Binding::Match> match = binding.match(later);
  if (!match) return later.tree.conceals(binding.handle()) ? std::nullopt : redrawn(element, later);
  if (element.node().has(editable) || was.label == 0 ||
      is_same_record(was, *later.context_of(match->node), match->changes, binding.handle()) ||
      later.context_of(match->node)->label == was.label)
    return match->node;
  // A node that was recycled for another row says nothing about this one.
  for (const NodeIndex twin : later.rows().twins_of(match->node)) {
    const ContextPtr now = later.context_of(twin);
    if (now->label == was.label && now->is_label_unique && was.is_label_unique) return twin;
  }
  return std::nullopt;
}

// The press has taken the focus from a field, which has then put other text in place of what it held.
std::optional<Error> objection_of_field(const Element& pressed, View& later) {
  const std::optional<NodeIndex> field = pressed.tree().first_with(focused);
  const Node& was = pressed.tree()[field.value_or(0)];
  const std::optional<NodeIndex> now = later.find(was.handle);
  if (pressed.node().role != Role::button || !was.has(editable) || was.role == Role::combobox || was.value.empty() ||
      !now || compare_readback(was.value, later.tree[*now].value) != Readback::rejected)
    return std::nullopt;
  return Error(Code::action_failed,
               fmt::format("{} was not clicked: as the focus left {}, that changed from {} to {}", pressed.mention(),
                           mention(later.tree, *now, 0), quote_brief(was.value), quote_brief(later.tree[*now].value)),
               "Correct the field, or click again if that is what you mean.");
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
    if (!may_appear) return parse_ref(target) ? resolve_ref(*parse_ref(target), view) : session_.resolve(view, target);
    session_.backend().await_change(patience.within(poll_interval));
  }
}

Element Operation::resolve_ref(Ref ref, ViewPtr view) {
  // What this operation has itself changed, its reply will tell.
  if (delivered_) {
    latest_ = view;
    const std::optional<Element> own = ref == subject_.ref ? follow(subject_) : std::nullopt;
    return own ? *own : session_.resolve(view, ref_id(ref));
  }
  Binding* const binding = session_.refs.binding(ref);
  if (binding == nullptr) session_.refs.reject(ref, *view);
  const Millis longest = binding->was_offered ? 2 * tick_patience : tick_patience;
  const Deadline watch = limits_.deadline.sparing(reporting_reserve).within(longest);
  for (Millis quiet(0);;) {
    std::optional<Binding::Match> match = binding->match(*view);
    // Scrolling to a row of a virtual list, as this operation has just done, hands the row to another node.
    const ElementContext& shown = binding->shown();
    const bool names_record =
        (shown.label != 0 && shown.is_label_unique) || (is(shown.role, record) && !shown.has_twins);
    const bool was_aimed_at = subject_.ref == ref && match && !match->changes.empty() && names_record;
    if (const auto twin = was_aimed_at ? binding->look_alike(*view, match->node) : std::nullopt)
      match = binding->match_at(*view, *twin);
    if (match && binding->holds(*view, *match)) {
      session_.refs.follow(ref, *view, match->node);
      view->refs[match->node] = ref;
      return {view, match->node, ref, match->is_replaced};
    }
    if (!match || !binding->may_be_restless(*match) || watch.passed() || quiet >= longest)
      session_.refs.reject(ref, *view);
    // A clock changes again while nothing is sent. An amount does not.
    if (!session_.backend().await_change(watch.within(poll_interval))) quiet += poll_interval;
    const ViewPtr later = session_.look_for(ref_id(ref), {}, limits_.deadline);
    binding->note_restless(*view, match->node, *later);
    view = later;
  }
}

Element Operation::resolve_beside(const Element& first, std::string_view target) {
  const std::optional<Ref> ref = parse_ref(target);
  const Binding* const binding = ref ? session_.refs.binding(*ref) : nullptr;
  const auto match = binding != nullptr ? binding->match(*first.view) : std::nullopt;
  if (match && !binding->holds(*first.view, *match)) session_.refs.reject(*ref, *first.view);
  return session_.resolve(first.view, target);
}

std::optional<Error> Operation::objection_to_release(const Element& element) {
  const Binding pressed(*element.view, element.index);
  const ViewPtr view = session_.look({}, limits_.deadline.firm());
  const std::optional<NodeIndex> node = view->find(pressed.handle());
  if (!node) return std::nullopt;
  const Binding::Match match = pressed.match_at(*view, *node);
  const Binding* const known = session_.refs.binding(element.ref);
  const bool is_restless =
      known != nullptr && known->is_restless() && known->holds(*view, known->match_at(*view, *node));
  if (std::optional<Error> undone = objection_of_field(element, *view)) return undone;
  if (is_restless || pressed.outlasts_press(*view, match)) return std::nullopt;
  try {
    session_.refs.reject(element.ref, *view);
  } catch (const Error& error) {
    return Error(error.code, error.message + ". That happened on the press, so the click was called off",
                 error.suggestion);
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
    if (view->tree.conceals(opener->first.node().handle) && view->find(opener->second)) {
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
    if (!is_popup || subject_.view->find(tree[at].handle)) continue;
    session_.opener = {subject_, tree[at].handle};
    return;
  }
}

void Operation::note_rebinding(const Element& element) {
  note(fmt::format("e{} was re-rendered; this is the one element that fits it", element.ref));
}

bool Operation::is_unchanged() {
  if (!latest_ || !busy_.empty() || session_.backend().may_yet_react() || latest_->tree[0].url != before_->tree[0].url)
    return false;
  const auto shown = [](const Tree& tree) {
    std::size_t count = 0;
    for (NodeIndex at = 0; at < tree.size(); ++at) count += tree[at].is_hidden ? 0 : 1;
    return count;
  };
  const std::optional<Element> now = subject_now();
  return shown(latest_->tree) == shown(before_->tree) && now && !now->node().has(busy) &&
         now->node().name == subject_.node().name;
}

bool Operation::leave_field(const Element& field) {
  const bool has_left = session_.backend().leave_field(field.node().handle, limits_.deadline.firm());
  unsettled_ = unsettled_ || has_left;
  return has_left;
}

bool Operation::deliver(std::string_view target, const Plan& plan, const std::optional<Primitive>& if_unfocusable) {
  if (unsettled_) observe();
  const Deadline patience = limits_.deadline.sparing(reporting_reserve).within(limits_.patience);
  bool rebound = false;
  bool is_unfocusable = false;
  int bounces = 0;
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
      Target aim = element.target();
      // The back end stops at any change of the row's text. Where that never rests, the look just taken must do.
      if (bounces >= max_bounces) aim.row = {};
      aim.check_release = [&] { return objection_to_release(element); };
      outcome_ = primitive ? session_.backend().perform(aim, *primitive, limits_.deadline.firm()) : Outcome();
    }
    const std::optional<Obstacle>& obstacle = outcome_.obstacle;
    if (!obstacle) {
      if (rebound) note_rebinding(element);
      unsettled_ = primitive.has_value();
      delivered_ = delivered_ || unsettled_;
      return unsettled_;
    }
    bounces += obstacle->kind == Obstacle::Kind::changed ? 1 : 0;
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
      const auto node = view->find(obstacle.cover);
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
  Millis longest = limits_.patience > Millis(3000) ? limits_.patience : std::min(limits_.patience, state_patience);
  // To give up on an effect that is still on its way would invite a retry, which would undo it.
  if (!busy_.empty() || session_.backend().may_yet_react()) longest = std::max(longest, 2 * limits_.patience);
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
  const std::optional<NodeIndex> node = counterpart(element, *latest_);
  return node ? std::optional(Element{latest_, *node, element.ref}) : std::nullopt;
}

// Keys that name no element go to the one that has the focus.
Handle Operation::subject_handle() const {
  if (!subject_.view) return {};
  return subject_.tree()[subject_.index != 0 ? subject_.index : subject_.tree().first_with(focused).value_or(0)].handle;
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
  if (blocker_ && session_.backend().browsing() != nullptr && !session_.backend().is_alive())
    throw Error(blocker_->code, "The input was sent, but its effect is not known. " + blocker_->message,
                blocker_->suggestion);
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
    remember_opener();
    changes = report_changes(session_, before_, latest_, {.format = format_}, subject_handle());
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
  if (latest_ && before_)
    changes = report_changes(session_, before_, latest_, {.budget = brief}, subject_handle()).text;
  throw Error(Code::action_failed, changes.empty() ? message : message + ". What did change:\n" + changes,
              std::move(suggestion));
}

}  // namespace handrail
