// The `select` action.

#include <algorithm>

#include "base/text.hpp"
#include "engine/actions.hpp"
#include "engine/options.hpp"

namespace handrail::actions {
namespace {

class Selection {
 public:
  Selection(ActionRun& run, const Target& target, const std::vector<std::string>& wanted)
      : run_(run), session_(run.session()), target_(target), wanted_(wanted) {}

  ActionReply run() {
    const Element element = run_.find_opener(target_);
    const Node& node = element.node();
    if (wanted_.empty() ||
        (is_option(node) && wanted_.size() == 1 && matching(element.tree(), {element.index}, wanted_[0]).size() == 1)) {
      return select_itself();
    }
    if (const std::vector<std::string> path = path_from(element); !path.empty()) return follow_path(element, path);
    const bool is_box = opens_plain_list(element) || node.role == Role::combobox ||
                        (node.role == Role::textbox && node.has(readonly) && !node.has(has_native_actions));
    if (wanted_.size() > 1 && !takes_several(node) && (!is_box || node.has(native_choice))) {
      unsupported(element, "takes one option", "Pass a single option; quote it if it has spaces.");
    }
    if (node.has(native_choice)) {
      choose_natively();
    } else if (is_box || (node.has(expanded | collapsed) && node.role != Role::treeitem)) {
      const bool was_closed = !node.has(expanded) && !run_.hides_subject();
      for (const std::string& label : wanted_) {
        Choice choice = choose_from_popup(run_, element, label);
        labels_.push_back(std::move(choice.label));
        sent_ = sent_ || choice.was_sent;
      }
      if (is_box && was_closed && !node.has(has_native_actions)) close_popup(run_);
    } else {
      choose_in_place();
    }
    std::vector<std::string> labels;
    labels.reserve(labels_.size());
    for (const std::string& label : labels_) labels.push_back(quote_brief(label));
    return run_.finish("select", fmt::format("{} {} in {}", sent_ ? "selected" : "already selected:",
                                             join(labels, ", "), run_.subject().mention()));
  }

 private:
  // GTK's lists do not report this, so there the result is checked instead.
  bool takes_several(const Node& list) const {
    const bool is_list = list.role == Role::listbox || list.role == Role::table || list.role == Role::tree;
    return list.has(multiselectable) || (list.has(has_native_actions) && is_list && wanted_.size() > 1);
  }

  bool opens_plain_list(const Element& element) const {
    const Node& node = element.node();
    if (node.has(has_native_actions | native_choice | expanded | collapsed) || is(node.role, field) ||
        node.role == Role::treeitem || !options_in(element.tree(), element.index).empty())
      return false;
    return session_.live().ask(node.handle, {Question::Kind::opens_list, wanted_[0]}, run_.deadline()) == true;
  }

  // The steps through a menu, from `File > Save As` or from several options. Empty for anything but a menu.
  std::vector<std::string> path_from(const Element& element) const {
    const Role role = element.node().role;
    std::vector<std::string> path;
    for (const std::string& option : wanted_) {
      const std::string steps = replaced(option, " > ", "\n");
      for (const std::string_view step : split(steps, '\n')) path.emplace_back(trim(step));
    }
    const bool is_menu = role == Role::menubar || role == Role::menu || is(role, menu_command);
    const bool may_open_menu = role == Role::button || role == Role::generic || role == Role::link;
    if (!is_menu && (!may_open_menu || path.size() == wanted_.size())) return {};
    const bool is_holder = role == Role::menubar || role == Role::menu;
    if (path.size() > 1 && !is_holder && !matching(element.tree(), {element.index}, path[0]).empty())
      path.erase(path.begin());
    return path;
  }

  ActionReply follow_path(const Element& start, const std::vector<std::string>& path) {
    run_.deliver(Target(start.ref), [](const Element&) { return std::nullopt; });
    Element at = start;
    int depth = 0;
    try {
      for (const std::string& step : path) {
        const bool is_last = &step == &path.back();
        if (at.node().role == Role::menubar || at.node().role == Role::menu) {
          at = session_.element(at.view,
                                the_option(session_, *at.view, at.mention(), options_in(at.tree(), at.index), step));
          labels_.push_back(label_of(at.tree(), at.index));
          sent_ = false;
          if (is_last && !is_chosen(at.node())) sent_ = run_.deliver(at, Click());
          continue;
        }
        Choice choice = is_last ? choose_from_popup(run_, at, step) : find_in_popup(run_, at, step);
        labels_.push_back(std::move(choice.label));
        at = std::move(choice.option);
        sent_ = choice.was_sent;
        ++depth;
      }
    } catch (const Error& error) {
      for (; error.code == Code::element_not_found && depth > 0; --depth)
        run_.deliver({}, [](const Element&) { return SendKeys{{{"Escape"}}}; });
      throw;
    }
    return run_.finish("select", fmt::format("{} {} in {}", sent_ ? "selected" : "already selected:",
                                             quote_brief(join(labels_, " > ")), start.mention()));
  }

  ActionReply select_itself() {
    if (const Element box = run_.find(target_); box.node().role == Role::combobox)
      unsupported(box, "cannot be selected itself", "Name one of its options after the ref.");
    const Target holder =
        is_option(run_.find(target_).node())
            ? target_
            : holder_ref(run_, target_, selectable, "cannot be selected itself; name one of its options");
    sent_ = run_.deliver(holder, [](const Element& element) -> std::optional<Primitive> {
      if (is_chosen(element.node())) return std::nullopt;
      return element.node().has(native_choice) ? Primitive(Choose{{element.node().handle}})
                                               : Click{.purpose = Purpose::select};
    });
    const std::string who = run_.subject().mention();
    if (!run_.confirm([](const Element& now) { return is_chosen(now.node()); })) report_unselected(run_, who);
    return run_.finish("select", sent_ ? "selected " + who : who + " is already selected");
  }

  // The options that are wanted, and whether just those are chosen.
  std::pair<std::vector<NodeIndex>, bool> wanted_options(const Element& list) {
    const Tree& tree = list.tree();
    const std::vector<NodeIndex> options = options_in(tree, list.index);
    if (options.empty() && !list.node().has(native_choice))
      unsupported(list, "has no options", "Use `click`, or `fill` for a text field.");
    std::vector<NodeIndex> chosen;
    labels_.clear();
    for (const std::string& label : wanted_) {
      chosen.push_back(the_option(session_, *list.view, list.mention(), options, label));
      labels_.push_back(label_of(tree, chosen.back()));
    }
    const auto is_right = [&](NodeIndex at) {
      const bool is_wanted = std::ranges::count(chosen, at) != 0;
      return is_wanted ? is_chosen(tree[at]) : !is_chosen(tree[at]) || !takes_several(list.node());
    };
    return {chosen, std::ranges::all_of(options, is_right)};
  }

  void choose_natively() {
    sent_ = run_.deliver(target_, [&](const Element& list) -> std::optional<Primitive> {
      const auto [chosen, holds] = wanted_options(list);
      Choose choose;
      for (const NodeIndex option : chosen) choose.options.push_back(list.tree()[option].handle);
      return holds ? std::nullopt : std::optional<Primitive>(choose);
    });
    if (!run_.confirm([&](const Element& now) { return wanted_options(now).second; }))
      report_unselected(run_, quote_brief(labels_[0]));
  }

  void choose_in_place() {
    run_.deliver(target_, [](const Element&) { return std::nullopt; });
    const Element list = run_.subject();
    const std::vector<NodeIndex> chosen = wanted_options(list).first;
    const bool is_multiple = takes_several(list.node());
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
                          : std::optional<Primitive>(Click{.modifiers = is_multiple ? unsigned{control_key} : 0U,
                                                           .purpose = Purpose::select});
      };
      if (!run_.deliver(Target(goal.first.ref), plan)) continue;
      sent_ = true;
      const auto has_followed = [&](const ViewPtr&) {
        const auto now = run_.follow(goal.first);
        return !now || holds(*now);
      };
      if (!run_.await(has_followed)) report_unselected(run_, goal.first.mention());
    }
    const auto now = run_.subject_now();
    if (is_multiple && now && !wanted_options(*now).second) report_unselected(run_, quote_brief(labels_[0]));
  }

  ActionRun& run_;
  Session& session_;
  const Target& target_;
  const std::vector<std::string>& wanted_;
  std::vector<std::string> labels_;
  bool sent_ = false;
};

}  // namespace

ActionReply select(ActionRun& run, const Target& target, const std::vector<std::string>& options) {
  return Selection(run, target, options).run();
}

}  // namespace handrail::actions
