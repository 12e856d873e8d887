// Choosing options: in native lists, and in ARIA comboboxes, listboxes, tab lists, radio groups, trees and menus.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "engine/actions.hpp"

namespace handrail::actions {
namespace {

constexpr std::size_t max_listed_options = 12;
constexpr Millis popup_patience{600};

bool is_option(const Node& node) {
  return node.has(selectable) || node.role == Role::radio || node.role == Role::treeitem ||
         node.role == Role::menuitemradio || node.role == Role::menuitem || node.role == Role::menuitemcheckbox;
}

bool is_chosen(const Node& node) { return node.has(selected | checked); }

std::vector<NodeIndex> options_in(const Tree& tree, NodeIndex list) {
  std::vector<NodeIndex> options;
  for (NodeIndex at = list + 1; at < tree[list].end; ++at) {
    if (is_option(tree[at])) options.push_back(at);
  }
  return options;
}

std::string label_of(const Tree& tree, NodeIndex option) {
  return collapse_space(tree[option].name.empty() ? tree.text_of(option, 500) : tree[option].name);
}

// By label, then by value, then by label without regard to case.
std::vector<NodeIndex> matching(const Tree& tree, const std::vector<NodeIndex>& options, const std::string& wanted) {
  const std::string label = collapse_space(wanted);
  const std::string loose = comparable(wanted);
  std::array<std::vector<NodeIndex>, 3> found;
  for (const NodeIndex at : options) {
    if (label_of(tree, at) == label) found[0].push_back(at);
    if (!wanted.empty() && tree[at].value == wanted) found[1].push_back(at);
    if (comparable(label_of(tree, at)) == loose) found[2].push_back(at);
  }
  auto* const best = std::ranges::find_if(found, [](const auto& nodes) { return !nodes.empty(); });
  return best == found.end() ? std::vector<NodeIndex>() : *best;
}

NodeIndex the_option(Session& session, const Element& list, const std::vector<NodeIndex>& options,
                     const std::string& wanted) {
  const Tree& tree = list.tree();
  const std::vector<NodeIndex> found = matching(tree, options, wanted);
  if (found.empty()) {
    std::vector<std::string> labels;
    for (const NodeIndex at : std::span(options).first(std::min(options.size(), max_listed_options))) {
      labels.push_back(quote_brief(label_of(tree, at), 40));
    }
    if (options.size() > labels.size())
      labels.push_back(fmt::format("{} more (`find --role option`)", options.size() - labels.size()));
    throw Error(Code::element_not_found, fmt::format("{} has no option {}", list.mention(), quote_brief(wanted)),
                labels.empty() ? "It shows no options. Run `snapshot` to see what it does show."
                               : "It has " + join(labels, ", ") + ".");
  }
  // Country lists repeat their favourites at the top: with one label and one value, they are one choice.
  const auto is_same_choice = [&](NodeIndex at) {
    return tree[at].has(native_choice) && tree[at].value == tree[found[0]].value;
  };
  if (found.size() > 1 && !std::ranges::all_of(found, is_same_choice)) {
    throw Error(Code::ambiguous_target,
                fmt::format("{} has {} options {}", list.mention(), found.size(), quote_brief(wanted)),
                "Run `select` on one of them: " + list_candidates(session.refs, *list.view, found));
  }
  if (tree[found[0]].has(disabled)) {
    throw Error(Code::action_failed, fmt::format("The option {} is disabled", quote_brief(wanted)),
                "Choose another one.");
  }
  return found[0];
}

class Selection {
 public:
  Selection(Operation& operation, std::string_view target, const std::vector<std::string>& wanted)
      : operation_(operation), session_(operation.session()), target_(target), wanted_(wanted) {}

  Reply run() {
    const Element element = operation_.find(target_);
    const Node& node = element.node();
    if (wanted_.empty() ||
        (is_option(node) && wanted_.size() == 1 && matching(element.tree(), {element.index}, wanted_[0]).size() == 1)) {
      return select_itself();
    }
    if (wanted_.size() > 1 && !node.has(multiselectable) && (node.role != Role::combobox || node.has(native_choice))) {
      unsupported(element, "takes one option", "Pass a single option; quote it if it has spaces.");
    }
    if (node.has(native_choice)) {
      choose_natively();
    } else if (node.role == Role::combobox || node.has(expanded | collapsed)) {
      for (const std::string& label : wanted_) choose_from_popup(label);
    } else {
      choose_in_place();
    }
    std::vector<std::string> labels;
    for (const std::string& label : labels_) labels.push_back(quote_brief(label));
    return operation_.finish("select", fmt::format("{} {} in {}", sent_ ? "selected" : "already selected:",
                                                   join(labels, ", "), operation_.subject().mention()));
  }

 private:
  [[noreturn]] void report_unselected(const std::string& what) {
    operation_.fail(fmt::format("{} was chosen but does not show as selected", what),
                    "Run `snapshot` to see why. The input was sent once and is not repeated.");
  }

  Reply select_itself() {
    const std::string holder =
        is_option(operation_.find(target_).node())
            ? std::string(target_)
            : holder_ref(operation_, target_, selectable, "cannot be selected itself; name one of its options");
    sent_ = operation_.deliver(holder, [](const Element& element) -> std::optional<Primitive> {
      if (is_chosen(element.node())) return std::nullopt;
      return element.node().has(native_choice) ? Primitive(Choose{{element.node().handle}}) : Click();
    });
    const std::string who = operation_.subject().mention();
    if (!operation_.confirm([](const Element& now) { return is_chosen(now.node()); })) report_unselected(who);
    return operation_.finish("select", sent_ ? "selected " + who : who + " is already selected");
  }

  // The options that are wanted, and whether just those are chosen.
  std::pair<std::vector<NodeIndex>, bool> survey(const Element& list) {
    const Tree& tree = list.tree();
    const std::vector<NodeIndex> options = options_in(tree, list.index);
    if (options.empty() && !list.node().has(native_choice))
      unsupported(list, "has no options", "Use `click`, or `fill` for a text field.");
    std::vector<NodeIndex> chosen;
    labels_.clear();
    for (const std::string& label : wanted_) {
      chosen.push_back(the_option(session_, list, options, label));
      labels_.push_back(label_of(tree, chosen.back()));
    }
    const auto is_right = [&](NodeIndex at) {
      const bool is_wanted = std::ranges::count(chosen, at) != 0;
      return is_wanted ? is_chosen(tree[at]) : !is_chosen(tree[at]) || !list.node().has(multiselectable);
    };
    return {chosen, std::ranges::all_of(options, is_right)};
  }

  void choose_natively() {
    sent_ = operation_.deliver(target_, [&](const Element& list) -> std::optional<Primitive> {
      const auto [chosen, holds] = survey(list);
      Choose choose;
      for (const NodeIndex option : chosen) choose.options.push_back(list.tree()[option].handle);
      return holds ? std::nullopt : std::optional<Primitive>(choose);
    });
    if (!operation_.confirm([&](const Element& now) { return survey(now).second; }))
      report_unselected(quote_brief(labels_[0]));
    operation_.carry_row();
  }

  void choose_in_place() {
    operation_.deliver(target_, [](const Element&) { return std::nullopt; });
    const Element list = operation_.subject();
    const std::vector<NodeIndex> chosen = survey(list).first;
    const bool is_multiple = list.node().has(multiselectable);
    std::vector<std::pair<Element, bool>> goals;
    for (const NodeIndex at : options_in(list.tree(), list.index)) {
      const bool is_wanted = std::ranges::count(chosen, at) != 0;
      if (is_wanted || (is_multiple && is_chosen(list.tree()[at])))
        goals.emplace_back(session_.element(list.view, at), is_wanted);
    }
    for (const auto& goal : goals) {
      const auto holds = [&](const Element& now) { return is_chosen(now.node()) == goal.second; };
      const auto plan = [&](const Element& now) {
        return holds(now) ? std::nullopt
                          : std::optional<Primitive>(Click{.modifiers = is_multiple ? unsigned{control_key} : 0U});
      };
      if (!operation_.deliver(ref_id(goal.first.ref), plan)) continue;
      sent_ = true;
      const auto has_followed = [&](const ViewPtr&) {
        const auto now = operation_.follow(goal.first);
        return !now || holds(*now);
      };
      if (!operation_.await(has_followed)) report_unselected(goal.first.mention());
    }
    const auto now = operation_.subject_now();
    if (is_multiple && now && !survey(*now).second) report_unselected(quote_brief(labels_[0]));
  }

  // The popup that the box names or holds; failing that, whatever options have appeared since the start.
  std::vector<NodeIndex> popup_options(const Element& box) const {
    const Tree& tree = box.tree();
    const auto popup = box.view->identities.find({box.node().handle.document, box.node().controls});
    std::vector<NodeIndex> options = options_in(tree, popup.value_or(box.index));
    if (!options.empty() || popup) return options;
    options = options_in(tree, 0);
    const bool was_open = operation_.subject().node().has(expanded);
    std::erase_if(options, [&](NodeIndex at) {
      if (was_open) return tree[at].role != Role::option || tree[at].has(native_choice);
      return operation_.subject().view->identities.find(tree[at].handle).has_value();
    });
    return options;
  }

  bool await_popup(const std::string& label, bool needs_match, Millis limit) {
    return operation_.confirm(
        [&](const Element& box) {
          const std::vector<NodeIndex> options = popup_options(box);
          return needs_match ? !matching(box.tree(), options, label).empty() : !options.empty();
        },
        limit);
  }

  Element box_now() {
    const auto box = operation_.subject_now();
    if (!box)
      operation_.fail(operation_.subject().mention() + " went away before an option was chosen", "Run `snapshot`.");
    return *box;
  }

  static bool shows(const Element& box, const std::string& label) {
    const std::string wanted = comparable(label);
    return comparable(box.node().value) == wanted ||
           (box.node().role == Role::button && comparable(box.node().name) == wanted);
  }

  void choose_from_popup(const std::string& label) {
    const std::string target = operation_.subject().view ? ref_id(operation_.subject().ref) : std::string(target_);
    bool holds = false;
    const bool opened = operation_.deliver(target, [&](const Element& box) -> std::optional<Primitive> {
      holds = shows(box, label) && !box.node().has(expanded | editable);
      return holds || box.node().has(expanded) ? std::nullopt : std::optional<Primitive>(Click());
    });
    labels_.push_back(label);
    if (holds) return;
    const Element& start = operation_.subject();
    const bool is_typable = start.node().has(editable) && !start.node().has(readonly);
    await_popup(label, false, is_typable ? Millis(0) : popup_patience);
    if (!await_popup(label, true, Millis(0)) && (is_typable || popup_options(box_now()).empty())) {
      operation_.deliver(start, is_typable ? SendKeys{keys_for(label), true} : SendKeys{{{"ArrowDown", alt_key}}});
      await_popup(label, true, Millis::max());
      operation_.carry_row();
    }
    const Element box = box_now();
    try {
      click_option(box, session_.element(box.view, the_option(session_, box, popup_options(box), label)));
    } catch (const Error& error) {
      if (error.code != Code::element_not_found) throw;
      // Leaves the box as it was found.
      if (is_typable && box.node().value != start.node().value)
        operation_.deliver(start, ReplaceText{std::string(start.node().value)});
      if (operation_.observe() && opened && box_now().node().has(expanded))
        operation_.deliver(start, SendKeys{{{"Escape"}}});
      operation_.observe();
      throw;
    }
  }

  void click_option(const Element& box, const Element& option) {
    const std::string label = labels_.back() = label_of(option.tree(), option.index);
    const bool is_multiple = option.tree()[option.node().parent].has(multiselectable);
    if (is_multiple && is_chosen(option.node())) return;
    sent_ = operation_.deliver(option, Click());
    const auto took_it = [&](const Element& now) {
      if (const auto still = operation_.follow(option)) return is_chosen(still->node());
      // The list has closed. Boxes show the choice in many ways: as their value, in their name, in a chip beside them.
      const std::string shown = comparable(now.node().value);
      if (!shown.empty() && now.node().value != box.node().value && contains(comparable(label), shown)) return true;
      NodeIndex around = now.index;
      for (int levels = 0; levels < 2 && now.tree()[now.tree()[around].parent].end - now.tree()[around].parent < 40;
           ++levels) {
        around = now.tree()[around].parent;
      }
      const std::string first_line = comparable(
          split(option.tree().text_of(option.index + (option.node().end > option.index + 1 ? 1 : 0)), '\n')[0]);
      return contains(
          comparable(fmt::format("{} {} {}", now.node().name, now.node().value, now.tree().text_of(around))),
          first_line);
    };
    if (!operation_.confirm(took_it)) report_unselected(quote_brief(label));
    operation_.carry_row();
  }

  Operation& operation_;
  Session& session_;
  std::string_view target_;
  const std::vector<std::string>& wanted_;
  std::vector<std::string> labels_;
  bool sent_ = false;
};

}  // namespace

Reply select(Operation& operation, std::string_view target, const std::vector<std::string>& options) {
  return Selection(operation, target, options).run();
}

}  // namespace handrail::actions
