// Actions that reach a state. They succeed at once when it already holds, and confirm it otherwise.
#include <fmt/core.h>

#include "engine/actions.hpp"

namespace handrail::actions {
namespace {

constexpr std::uint32_t expandable = expanded | collapsed;
constexpr Millis fallback_patience{300};
constexpr Millis other_way_patience{1500};

bool is_on(const Node& node) { return node.has(checked | pressed); }
bool is_radio(const Node& node) { return node.role == Role::radio || node.role == Role::menuitemradio; }

ActionReply conclude(Operation& operation, bool sent, std::string_view action, std::string_view state) {
  const std::string who = operation.subject().mention();
  if (!sent) return operation.finish(action, fmt::format("{} is already {}", who, state));
  const bool is_known = operation.subject_now() || (action == "expand" && operation.hides_subject());
  if (is_known) return operation.finish(action, fmt::format("{} {}", state, who));
  return operation.finish(
      action, fmt::format("{} took the {} and is gone from the tree, so its state is not confirmed", who, action));
}

[[noreturn]] void report_unmoved(Operation& operation, std::string_view state) {
  operation.fail(fmt::format("{} took the input but is not {}", operation.subject().mention(), state),
                 "Run `snapshot` to see why. The input was sent once and is not repeated.");
}

}  // namespace

std::optional<NodeIndex> state_holder(const Element& element, std::uint32_t flags) {
  const Tree& tree = element.tree();
  const Node& node = element.node();
  if (node.has(flags)) return element.index;
  if (is(node.role, control)) return std::nullopt;
  for (NodeIndex outer = node.parent; outer != 0; outer = tree[outer].parent) {
    if (tree[outer].has(flags) && tree[outer].role != Role::group && node.role != Role::group) return outer;
    if (is(tree[outer].role, control) || tree[outer].role == Role::group) break;
  }
  // A tree stands for its selected row.
  for (NodeIndex at = element.index; node.role == Role::tree && at < node.end; ++at) {
    if (tree[at].has(selected) && tree[at].has(flags)) return at;
  }
  // A group's own switch comes first in it; anywhere else there must be just one.
  if (node.role == Role::group && node.end > element.index + 1 && tree[element.index + 1].has(flags))
    return element.index + 1;
  const NodeIndex around = node.has(labelling) ? node.parent : element.index;
  std::optional<NodeIndex> inner;
  for (NodeIndex at = around + 1; at < tree[around].end; ++at) {
    if (!tree[at].has(flags) || tree[at].is_hidden) continue;
    if (inner) return std::nullopt;
    inner = at;
  }
  return is(node.role, landmark | dialog_box) ? std::nullopt : inner;
}

Target holder_ref(Operation& operation, const Target& target, std::uint32_t flags, std::string_view cannot) {
  Session& session = operation.session();
  const Element element = operation.find(target);
  const auto holder = state_holder(element, flags);
  if (!holder) unsupported(element, cannot, "Use `click`, or `get REF actions` to see what it takes.");
  return *holder == element.index ? target : Target(session.element(element.view, *holder).ref);
}

ActionReply focus(Operation& operation, const Target& target) {
  const auto has_focus = [](const Element& element) {
    const auto node = element.tree().first_with(focused);
    return node && element.tree().encloses(element.index, *node);
  };
  const bool sent = operation.deliver(target, [&](const Element& element) {
    // An element can have the focus of a window that is behind others.
    return has_focus(element) && !element.node().has(invokable) ? std::nullopt : std::optional<Primitive>(Focus());
  });
  if (!operation.confirm(has_focus, fallback_patience)) report_unmoved(operation, "focused");
  return conclude(operation, sent, "focus", "focused");
}

ActionReply set_checked(Operation& operation, const Target& target, bool wanted) {
  const std::string_view state = wanted ? "checked" : "unchecked";
  const auto holds = [&](const Element& element) {
    return is_on(element.node()) == wanted && !element.node().has(mixed);
  };
  const auto plan = [&](const Element& element) -> std::optional<Primitive> {
    if (holds(element)) return std::nullopt;
    if (!wanted && is_radio(element.node()))
      unsupported(element, "cannot be unchecked", "Check another one of its group.");
    return Click{.purpose = Purpose::toggle};
  };
  const bool sent = operation.deliver(holder_ref(operation, target, checkable, "cannot be checked"), plan);
  // From mixed, one click leads to either state, and the other is one click further.
  const auto has_left_mixed = [](const Element& element) { return !element.node().has(mixed); };
  if (operation.subject().node().has(mixed) && operation.confirm(has_left_mixed)) {
    operation.deliver(Target(operation.subject().ref), plan);
  }
  // Three-state boxes pass through mixed on their way round.
  const auto has_moved = [&](const Element& element) { return holds(element) || element.node().has(mixed); };
  if (sent && !operation.subject().node().has(mixed) && operation.confirm(has_moved)) {
    if (const auto now = operation.subject_now(); now && now->node().has(mixed))
      operation.deliver(Target(now->ref), plan);
  } else if (sent && !operation.subject().node().has(mixed)) {
    report_unmoved(operation, state);
  }
  if (!operation.confirm(holds)) report_unmoved(operation, state);
  // A menu closes on its item whether or not that took the click.
  if (operation.hides_subject()) {
    const std::optional<bool> is_checked = operation.session().live().ask(
        operation.subject().node().handle, {Question::Kind::is_checked}, operation.deadline());
    if (is_checked == !wanted) report_unmoved(operation, state);
    if (is_checked)
      return operation.finish(wanted ? "check" : "uncheck", fmt::format("{} {}", state, operation.subject().mention()));
  }
  return conclude(operation, sent, wanted ? "check" : "uncheck", state);
}

ActionReply set_expanded(Operation& operation, const Target& target, bool wanted) {
  const std::string_view state = wanted ? "expanded" : "collapsed";
  const auto holds = [&](const Element& element) { return element.node().has(expanded) == wanted; };
  operation.find_opener(target);
  if (operation.hides_subject()) {
    if (!wanted) operation.deliver({}, [](const Element&) { return SendKeys{{{"Escape"}}}; });
    const auto is_back = [&](const ViewPtr&) { return !operation.hides_subject(); };
    if (!wanted && !(operation.await(is_back) && operation.confirm(holds))) report_unmoved(operation, state);
    return conclude(operation, !wanted, wanted ? "expand" : "collapse", state);
  }
  const Target holder = holder_ref(operation, target, expandable, "does not expand or collapse");
  Click click{.purpose = wanted ? Purpose::expand : Purpose::collapse};
  const bool sent = operation.deliver(
      holder,
      [&](const Element& element) -> std::optional<Primitive> {
        if (holds(element)) return std::nullopt;
        if (element.node().has(invokable)) return click;
        const Role role = element.node().role;
        // A click on a tree's item may only select it or follow its link; the arrows mean just this.
        if (role == Role::treeitem || role == Role::row) return SendKeys{{{wanted ? "ArrowRight" : "ArrowLeft"}}};
        if (role == Role::combobox && !wanted && element.node().has(focused)) return SendKeys{{{"Escape"}}};
        return Click();
      },
      Click());
  const Element& subject = operation.subject();
  const Role role = subject.node().role;
  const bool is_invoked = subject.node().has(invokable);
  const bool has_other_way = is_invoked || role == Role::treeitem || role == Role::row || role == Role::combobox;
  // Most of these flip, so the other way is taken only when the first has plainly done nothing.
  if (sent && has_other_way && !operation.confirm(holds, other_way_patience) && operation.is_unchanged()) {
    click.by_input = true;
    const bool by_key = role == Role::combobox && wanted && !is_invoked;
    operation.deliver(subject, by_key ? Primitive(SendKeys{{{"ArrowDown", alt_key}}}) : click);
  }
  if (!operation.confirm(holds)) report_unmoved(operation, state);
  return conclude(operation, sent, wanted ? "expand" : "collapse", state);
}

ActionReply toggle(Operation& operation, const Target& target) {
  constexpr std::uint32_t states = checked | pressed | mixed | expandable;
  const Target holder = holder_ref(operation, target, checkable | expandable, "has no state to toggle");
  operation.deliver(holder, [](const Element& element) {
    if (is_radio(element.node()) && is_on(element.node()))
      unsupported(element, "cannot be unchecked", "Check another one of its group.");
    if (element.node().has(checkable)) return Click{.purpose = Purpose::toggle};
    return Click{.purpose = element.node().has(expanded) ? Purpose::collapse : Purpose::expand};
  });
  const std::uint32_t before = operation.subject().node().flags & states;
  if (!operation.confirm([&](const Element& now) { return (now.node().flags & states) != before; })) {
    report_unmoved(operation, "toggled");
  }
  return conclude(operation, true, "toggle", "toggled");
}

std::vector<std::string> supported_by(const Element& element) {
  const Node& node = element.node();
  const bool is_range = node.role == Role::slider || node.role == Role::spinbutton;
  const bool has_options = node.role == Role::combobox || node.role == Role::listbox || node.role == Role::radiogroup ||
                           node.role == Role::tablist;
  std::vector<std::string> names;
  const auto add = [&](bool applies, std::initializer_list<const char*> more) {
    if (applies && !node.has(disabled)) names.insert(names.end(), more.begin(), more.end());
  };
  add(true, {"click", "menu", "drag"});
  add(is(node.role, control), {"focus", "press"});
  add((node.has(editable) || is_range) && !node.has(readonly), {"fill"});
  add(node.has(editable) && !node.has(readonly), {"type"});
  add(has_options || node.has(selectable) || is_radio(node), {"select"});
  add(node.has(checkable), {"check"});
  add(node.has(checkable) && !is_radio(node), {"uncheck"});
  add(node.has(expandable), {"expand", "collapse"});
  add(node.has(checkable | expandable), {"toggle"});
  add(node.has(file_input), {"upload"});
  names.insert(names.end(), {"hover", "scroll"});
  return names;
}

}  // namespace handrail::actions
