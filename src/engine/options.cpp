#include "engine/options.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::actions {

namespace {

constexpr std::size_t max_listed_options = 12;
constexpr NodeIndex max_item_nodes = 8;

// The dots of "Save As…" only say that a dialog follows.
std::string without_dots(std::string_view label) {
  for (const std::string_view dots : {"…", "..."}) {
    if (label.ends_with(dots)) label.remove_suffix(dots.size());
  }
  return comparable(label);
}

// After it may come a description, a count or a shortcut.
std::string first_text(const Tree& tree, NodeIndex option) {
  if (tree[option].role == Role::row) return std::string(split(tree.text_of(option, 500), '\n').front());
  for (NodeIndex at = option + 1; at < tree[option].end; ++at) {
    if (tree[at].end == at + 1 && tree[at].role != Role::img && has_letter(tree[at].name))
      return std::string(tree[at].name);
  }
  return label_of(tree, option);
}

}  // namespace

bool is_option(const Node& node) {
  return node.has(selectable) || node.role == Role::radio || node.role == Role::treeitem || is(node.role, menu_command);
}

bool is_chosen(const Node& node) { return node.has(selected | checked); }

std::vector<NodeIndex> options_in(const Tree& tree, NodeIndex list) {
  std::vector<NodeIndex> options;
  for (NodeIndex at = list + 1; at < tree[list].end; ++at) {
    // A custom widget may keep its value in a native list inside it.
    const bool is_own = tree[at].has(native_choice) == tree[list].has(native_choice);
    const bool is_shown =
        tree[at].is_hidden == tree[list].is_hidden && (!tree[at].has(invisible) || tree[list].has(invisible));
    if (is_option(tree[at]) && is_own && is_shown) options.push_back(at);
  }
  return options;
}

std::vector<NodeIndex> plain_options(const Tree& tree, NodeIndex first, NodeIndex end) {
  std::vector<NodeIndex> options;
  for (NodeIndex at = first; at < end;) {
    const Node& node = tree[at];
    const bool is_item = (is(node.role, control) && node.role != Role::listbox && node.role != Role::combobox) ||
                         (node.has(clickable) && node.end - at <= max_item_nodes &&
                          !tree[std::min(at + 1, node.end - 1)].has(delegating)) ||
                         (node.role == Role::text && !node.has(label_text));
    const bool is_other = node.has(editable | live | native_choice);
    if (is_item && !is_other && !node.has(invisible) && !node.is_hidden && !label_of(tree, at).empty())
      options.push_back(at);
    at = is_item || is_other ? node.end : at + 1;
  }
  return options;
}

std::string label_of(const Tree& tree, NodeIndex option) {
  const std::string label = collapse_space(tree[option].name.empty() ? tree.text_of(option, 500) : tree[option].name);
  return label.empty() ? std::string(tree[option].hint) : label;
}

std::vector<NodeIndex> matching(const Tree& tree, const std::vector<NodeIndex>& options, const std::string& wanted) {
  const std::string label = collapse_space(wanted);
  const std::string loose = comparable(wanted);
  std::array<std::vector<NodeIndex>, 4> found;
  for (const NodeIndex at : options) {
    if (label_of(tree, at) == label) found[0].push_back(at);
    if (!wanted.empty() && tree[at].value == wanted) found[1].push_back(at);
    if (comparable(label_of(tree, at)) == loose) found[2].push_back(at);
    if (without_dots(first_text(tree, at)) == without_dots(wanted)) found[3].push_back(at);
  }
  auto* const best = std::ranges::find_if(found, [](const auto& nodes) { return !nodes.empty(); });
  return best == found.end() ? std::vector<NodeIndex>() : *best;
}

NodeIndex the_option(Session& session, View& view, const std::string& owner, const std::vector<NodeIndex>& options,
                     const std::string& wanted) {
  const Tree& tree = view.tree;
  const std::vector<NodeIndex> found = matching(tree, options, wanted);
  if (found.empty()) {
    std::vector<std::string> labels;
    std::vector<NodeIndex> listed = options;
    const auto is_near = [&](NodeIndex at) { return contains(comparable(label_of(tree, at)), comparable(wanted)); };
    if (listed.size() > max_listed_options) std::ranges::stable_partition(listed, is_near);
    for (const NodeIndex at : std::span(listed).first(std::min(options.size(), max_listed_options))) {
      labels.push_back(quote_brief(label_of(tree, at), 40));
    }
    if (options.size() > labels.size())
      labels.push_back(fmt::format("{} more (`find --role {}`)", options.size() - labels.size(),
                                   role_name(tree[listed.back()].role)));
    NodeIndex scroller = options.empty() ? 0 : options.front();
    while (scroller != 0 && !tree[scroller].has(scrollable | native_choice)) scroller = tree[scroller].parent;
    if (tree[scroller].has(scrollable))
      labels.push_back(fmt::format("and perhaps more after `scroll e{} down`", session.refs.assign(view, scroller)));
    throw Error(Code::element_not_found, fmt::format("{} has no option {}", owner, quote_brief(wanted)),
                labels.empty() ? "It shows no options. Run `snapshot` to see what it does show."
                               : "It has " + join(labels, ", ") + ".");
  }
  // Country lists repeat their favourites at the top: with one label and one value, they are one choice.
  const auto is_same_choice = [&](NodeIndex at) {
    return tree[at].has(native_choice) && tree[at].value == tree[found[0]].value;
  };
  if (found.size() > 1 && !std::ranges::all_of(found, is_same_choice)) {
    throw Error(Code::ambiguous_target, fmt::format("{} has {} options {}", owner, found.size(), quote_brief(wanted)),
                "Run `select` on one of them: " + list_candidates(session.refs, view, found));
  }
  if (tree[found[0]].has(disabled)) {
    throw Error(Code::action_failed, fmt::format("The option {} is disabled", quote_brief(wanted)),
                "Choose another one.");
  }
  return found[0];
}

void report_unselected(ActionRun& run, const std::string& what) {
  run.fail(fmt::format("{} was chosen but does not show as selected", what),
           "Run `snapshot` to see why. The input was sent once and is not repeated.");
}

}  // namespace handrail::actions
