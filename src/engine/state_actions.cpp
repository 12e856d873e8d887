// Actions that reach a state. They succeed at once when it already holds, and confirm it otherwise.
#include <fmt/core.h>

#include "engine/actions.hpp"

namespace handrail::actions {
namespace {

constexpr std::uint32_t expandable = expanded | collapsed;
constexpr Millis fallback_timeout{300};
constexpr Millis other_way_timeout{1500};

bool is_on(const Node& node) { return node.has(checked | pressed); }
bool is_radio(const Node& node) { return node.role == Role::radio || node.role == Role::menuitemradio; }

ActionReply conclude(ActionRun& run, bool sent, std::string_view action, std::string_view state) {
  const std::string who = run.subject().mention();
  if (!sent) return run.finish(action, fmt::format("{} is already {}", who, state));
  const bool is_known = run.subject_now() || (action == "expand" && run.hides_subject());
  if (is_known) return run.finish(action, fmt::format("{} {}", state, who));
  return run.finish(
      action, fmt::format("{} took the {} and is gone from the tree, so its state is not confirmed", who, action));
}

[[noreturn]] void report_unmoved(ActionRun& run, std::string_view state) {
  run.fail(fmt::format("{} took the input but is not {}", run.subject().mention(), state),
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
  // For a tree, use its selected row.
  for (NodeIndex at = element.index; node.role == Role::tree && at < node.end; ++at) {
    if (tree[at].has(selected) && tree[at].has(flags)) return at;
  }
  // A group's own switch comes first in it; anywhere else there must be just one.
  if (node.role == Role::group && node.end > element.index + 1 && tree[element.index + 1].has(flags))
    return element.index + 1;
  const NodeIndex around = node.has(label_text) ? node.parent : element.index;
  std::optional<NodeIndex> inner;
  for (NodeIndex at = around + 1; at < tree[around].end; ++at) {
    if (!tree[at].has(flags) || tree[at].is_hidden) continue;
    if (inner) return std::nullopt;
    inner = at;
  }
  return is(node.role, landmark | dialog_box) ? std::nullopt : inner;
}

Target holder_ref(ActionRun& run, const Target& target, std::uint32_t flags, std::string_view cannot) {
  Session& session = run.session();
  const Element element = run.find(target);
  const auto holder = state_holder(element, flags);
  if (!holder) unsupported(element, cannot, "Use `click`, or `get REF actions` to see what it takes.");
  return *holder == element.index ? target : Target(session.element(element.view, *holder).ref);
}

ActionReply focus(ActionRun& run, const Target& target) {
  const auto has_focus = [](const Element& element) {
    const auto node = element.tree().first_with(focused);
    return node && element.tree().encloses(element.index, *node);
  };
  const bool sent = run.deliver(target, [&](const Element& element) {
    // An element can have the focus of a window that is behind others.
    return has_focus(element) && !element.node().has(has_native_actions) ? std::nullopt
                                                                         : std::optional<Primitive>(Focus());
  });
  if (!run.confirm(has_focus, fallback_timeout)) report_unmoved(run, "focused");
  return conclude(run, sent, "focus", "focused");
}

ActionReply set_checked(ActionRun& run, const Target& target, bool wanted) {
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
  const bool sent = run.deliver(holder_ref(run, target, checkable, "cannot be checked"), plan);
  // From mixed, one click leads to either state, and the other is one click further.
  const auto has_left_mixed = [](const Element& element) { return !element.node().has(mixed); };
  if (run.subject().node().has(mixed) && run.confirm(has_left_mixed)) {
    run.deliver(Target(run.subject().ref), plan);
  }
  // Three-state checkboxes cycle through mixed.
  const auto has_moved = [&](const Element& element) { return holds(element) || element.node().has(mixed); };
  if (sent && !run.subject().node().has(mixed) && run.confirm(has_moved)) {
    if (const auto now = run.subject_now(); now && now->node().has(mixed)) run.deliver(Target(now->ref), plan);
  } else if (sent && !run.subject().node().has(mixed)) {
    report_unmoved(run, state);
  }
  if (!run.confirm(holds)) report_unmoved(run, state);
  // A menu closes whether or not its item handled the click.
  if (run.hides_subject()) {
    const std::optional<bool> is_checked =
        run.session().live().ask(run.subject().node().handle, {Question::Kind::is_checked}, run.deadline());
    if (is_checked == !wanted) report_unmoved(run, state);
    if (is_checked)
      return run.finish(wanted ? "check" : "uncheck", fmt::format("{} {}", state, run.subject().mention()));
  }
  return conclude(run, sent, wanted ? "check" : "uncheck", state);
}

ActionReply set_expanded(ActionRun& run, const Target& target, bool wanted) {
  const std::string_view state = wanted ? "expanded" : "collapsed";
  const auto holds = [&](const Element& element) { return element.node().has(expanded) == wanted; };
  run.find_opener(target);
  if (run.hides_subject()) {
    if (!wanted) run.deliver({}, [](const Element&) { return SendKeys{{{"Escape"}}}; });
    const auto is_back = [&](const ViewPtr&) { return !run.hides_subject(); };
    if (!wanted && !(run.await(is_back) && run.confirm(holds))) report_unmoved(run, state);
    return conclude(run, !wanted, wanted ? "expand" : "collapse", state);
  }
  const Target holder = holder_ref(run, target, expandable, "does not expand or collapse");
  Click click{.purpose = wanted ? Purpose::expand : Purpose::collapse};
  const bool sent = run.deliver(
      holder,
      [&](const Element& element) -> std::optional<Primitive> {
        if (holds(element)) return std::nullopt;
        if (element.node().has(has_native_actions)) return click;
        const Role role = element.node().role;
        // A click on a tree item may select it or follow its link; arrow keys only expand and collapse.
        if (role == Role::treeitem || role == Role::row) return SendKeys{{{wanted ? "ArrowRight" : "ArrowLeft"}}};
        if (role == Role::combobox && !wanted && element.node().has(focused)) return SendKeys{{{"Escape"}}};
        return Click();
      },
      Click());
  const Element& subject = run.subject();
  const Role role = subject.node().role;
  const bool is_invoked = subject.node().has(has_native_actions);
  const bool has_other_way = is_invoked || role == Role::treeitem || role == Role::row || role == Role::combobox;
  // Most of these inputs toggle, so the fallback is tried only when the first has clearly done nothing.
  if (sent && has_other_way && !run.confirm(holds, other_way_timeout) && run.is_unchanged()) {
    click.by_input = true;
    const bool by_key = role == Role::combobox && wanted && !is_invoked;
    run.deliver(subject, by_key ? Primitive(SendKeys{{{"ArrowDown", alt_key}}}) : click);
  }
  if (!run.confirm(holds)) report_unmoved(run, state);
  return conclude(run, sent, wanted ? "expand" : "collapse", state);
}

ActionReply toggle(ActionRun& run, const Target& target) {
  constexpr std::uint32_t states = checked | pressed | mixed | expandable;
  const Target holder = holder_ref(run, target, checkable | expandable, "has no state to toggle");
  run.deliver(holder, [](const Element& element) {
    if (is_radio(element.node()) && is_on(element.node()))
      unsupported(element, "cannot be unchecked", "Check another one of its group.");
    if (element.node().has(checkable)) return Click{.purpose = Purpose::toggle};
    return Click{.purpose = element.node().has(expanded) ? Purpose::collapse : Purpose::expand};
  });
  const std::uint32_t before = run.subject().node().flags & states;
  if (!run.confirm([&](const Element& now) { return (now.node().flags & states) != before; })) {
    report_unmoved(run, "toggled");
  }
  return conclude(run, true, "toggle", "toggled");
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
  add(node.has(editable) && !node.has(readonly), {"type", "paste", "select-text"});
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
