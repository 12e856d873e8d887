#include "engine/ref_checks.hpp"

#include "base/text.hpp"
#include "engine/readback.hpp"

namespace handrail {
namespace {

// A clock with seconds ticks within this.
constexpr Millis tick_timeout{1250};
constexpr Millis acting_reserve{1500};

// A field that rejects a value may be re-rendered, with the error in its name.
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

// Detects that the press blurred a field, which then replaced its text.
std::optional<Error> check_field_kept(const Element& pressed, View& later) {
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

}  // namespace

Element resolve_to_act(Session& session, Ref ref, ViewPtr view, bool was_aimed_at, std::span<const Target> others,
                       Deadline deadline) {
  Binding* const binding = session.refs.binding(ref);
  if (binding == nullptr) session.refs.reject(ref, *view);
  const Millis longest = binding->was_offered ? 2 * tick_timeout : tick_timeout;
  const Deadline watch = deadline.reserving(acting_reserve).within(longest);
  for (Millis quiet(0);;) {
    std::optional<Binding::Match> match = binding->match(*view);
    // Scrolling a virtual list, as aiming may have done, moves a row's data to another node.
    const ElementContext& shown = binding->shown();
    const bool names_record =
        (shown.label != 0 && shown.is_label_unique) || (is(shown.role, record) && !shown.has_twins);
    const bool may_follow = was_aimed_at && match && !match->changes.empty() && names_record;
    if (const auto twin = may_follow ? binding->look_alike(*view, match->node) : std::nullopt)
      match = binding->match_at(*view, *twin);
    if (match && binding->holds(*view, *match)) {
      session.refs.follow(ref, *view, match->node);
      view->refs[match->node] = ref;
      return {view, match->node, ref};
    }
    if (!match || !binding->may_change_by_itself(*match) || watch.passed() || quiet >= longest)
      session.refs.reject(ref, *view);
    // A clock changes again without input. An amount does not.
    if (!session.live().await_change(watch.within(poll_interval))) quiet += poll_interval;
    const ViewPtr later = session.capture_for(Target(ref), {}, deadline, others);
    binding->note_self_changing(*view, match->node, *later);
    view = later;
  }
}

std::optional<Error> check_before_release(Session& session, const Element& element, Deadline deadline) {
  const Binding pressed(*element.view, element.index);
  const ViewPtr view = session.capture({}, deadline);
  const std::optional<NodeIndex> node = view->find(pressed.handle());
  if (!node) return std::nullopt;
  const Binding::Match match = pressed.match_at(*view, *node);
  const Binding* const known = session.refs.binding(element.ref);
  const bool changes_by_itself =
      known != nullptr && known->changes_by_itself() && known->holds(*view, known->match_at(*view, *node));
  if (std::optional<Error> undone = check_field_kept(element, *view)) return undone;
  if (changes_by_itself || pressed.holds_through_press(*view, match)) return std::nullopt;
  try {
    session.refs.reject(element.ref, *view);
  } catch (const Error& error) {
    return Error(error.code, error.message + ". That happened on the press, so the click was called off",
                 error.suggestion);
  }
}

std::optional<NodeIndex> counterpart(const Element& element, View& later) {
  const Binding binding(*element.view, element.index);
  const ElementContext& was = binding.shown();
  const std::optional<Binding::Match> match = binding.match(later);
  if (!match) return later.tree.has_hidden(binding.handle()) ? std::nullopt : redrawn(element, later);
  if (element.node().has(editable) || was.label == 0 ||
      is_same_record(was, *later.context_of(match->node), match->changes, binding.handle()) ||
      later.context_of(match->node)->label == was.label)
    return match->node;
  // A node that was recycled for another row is no evidence about this one.
  for (const NodeIndex twin : later.rows().twins_of(match->node)) {
    const ContextPtr now = later.context_of(twin);
    if (now->label == was.label && now->is_label_unique && was.is_label_unique) return twin;
  }
  return std::nullopt;
}

}  // namespace handrail
