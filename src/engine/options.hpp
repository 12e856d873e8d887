// The options of lists, comboboxes, tab lists, radio groups, trees and menus.
#pragma once

#include "engine/action_run.hpp"

namespace handrail::actions {

bool is_option(const Node& node);
bool is_chosen(const Node& node);
std::vector<NodeIndex> options_in(const Tree& tree, NodeIndex list);
// For a list without options: its links, other controls and texts, among the nodes [first, end).
std::vector<NodeIndex> plain_options(const Tree& tree, NodeIndex first, NodeIndex end);
std::string label_of(const Tree& tree, NodeIndex option);

// By label, then by value, then by label without regard to case, then by the first text in it.
std::vector<NodeIndex> matching(const Tree& tree, const std::vector<NodeIndex>& options, const std::string& wanted);
// The one enabled match. Errors name the list as `owner`.
NodeIndex the_option(Session& session, View& view, const std::string& owner, const std::vector<NodeIndex>& options,
                     const std::string& wanted);

[[noreturn]] void report_unselected(ActionRun& run, const std::string& what);

struct Choice {
  std::string label;
  bool was_sent = false;
  Element option{};
};

// Opens a combobox or a menu button if need be, types into it if it filters, and clicks the option.
Choice choose_from_popup(ActionRun& run, const Element& box, const std::string& wanted);
// As choose_from_popup(), but the option is only found: it opens a further menu.
Choice find_in_popup(ActionRun& run, const Element& box, const std::string& wanted);
// A list that takes several choices stays open, over whatever is below its box.
void close_popup(ActionRun& run);

}  // namespace handrail::actions
