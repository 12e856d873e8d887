#include "model/whereabouts.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_usual_texts = 6;
constexpr std::size_t max_text_bytes = 80;
constexpr NodeIndex max_lead_nodes = 8;

// Long texts are known by their start.
std::string word_for(std::string_view text) {
  constexpr std::string_view ellipsis = "…";
  const std::string plain = collapse_space(head(text, 4 * max_text_bytes));
  return plain.ends_with(ellipsis) && plain.size() <= max_text_bytes + ellipsis.size()
             ? plain
             : abbreviate(plain, max_text_bytes);
}

bool has_letter(std::string_view text) {
  while (!text.empty()) {
    if (is_letter(take_character(text))) return true;
  }
  return false;
}

bool has(const std::vector<std::string>& texts, const std::string& wanted) {
  return std::ranges::count(texts, word_for(wanted)) != 0;
}

std::string text_of(const Locator::Step& step) {
  std::string text = step.role + " " + quote(step.name.value_or(""));
  for (const auto& [word, texts] : {std::pair(" in", &step.in), {" under", &step.under}}) {
    if (!texts->empty()) text += word;
    for (const std::string& each : *texts) text += " " + quote(each);
  }
  return text;
}

}  // namespace

Whereabouts::Whereabouts(const Tree& tree, Identities& identities)
    : tree_(tree), identities_(identities), headings_(tree.size()) {
  std::vector<NodeIndex> next(tree.size());
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    const Node& node = tree[at];
    next[at] = headings_[at] = next[node.parent];
    if (node.role == Role::heading) next[node.parent] = at;
    if (node.role == Role::heading && node.level == 1 && title_ == 0) title_ = at;
    if (is(node.role, dialog_box) || node.role == Role::navigation || node.role == Role::contentinfo) next[at] = 0;
  }
}

// Without the buttons, which come and go, and without the rows that are nested in this one.
std::vector<std::string> Whereabouts::texts_in(Identities::Span span, NodeIndex subject) const {
  std::vector<std::string> texts;
  for (NodeIndex at = span.first; at < std::min(span.second, span.first + 4 * max_row_nodes);) {
    const Node& node = tree_[at];
    const bool is_around = tree_.encloses(at, subject);
    const bool is_button = is(node.role, control) && is(node.role, named_by_content) &&
                           !is(node.role, field | record) && node.role != Role::link;
    const bool is_apart = !is_around && (is_button || is(node.role, record) || node.has(live));
    const std::string_view text = node.has(editable) && !node.has(secure) && at != subject && !node.value.empty() &&
                                          is(tree_[span.first].role, record)
                                      ? node.value
                                      : node.name;
    if (!is_apart && at != 0 && !text.empty() && text != tree_[subject].name && !has(texts, std::string(text)))
      texts.push_back(word_for(text));
    const bool is_repeated = is(node.role, named_by_content) && !node.name.empty() && !is(node.role, record);
    at = is_apart || (!is_around && is(node.role, field)) || (is_repeated && (!is_around || at == subject)) ? node.end
                                                                                                            : at + 1;
  }
  return texts;
}

// The siblings that share its line of text.
Identities::Span Whereabouts::line_of(NodeIndex node) const {
  const NodeIndex parent = tree_[node].parent;
  Identities::Span line{node, tree_[node].end};
  while (tree_[line.first].has(joins_previous) && line.first > parent + 1) {
    --line.first;
    while (tree_[line.first].parent != parent) line.first = tree_[line.first].parent;
  }
  while (line.second < tree_[parent].end && tree_[line.second].has(joins_previous))
    line.second = tree_[line.second].end;
  return line;
}

bool Whereabouts::follows_heading(NodeIndex node) const {
  const NodeIndex heading = headings_[node];
  return heading != 0 && texts_in({tree_[heading].end, node}, node).empty();
}

Whereabouts::Row Whereabouts::row_of(NodeIndex node) {
  Row row = surroundings_of(node);
  // They are all that an element without a name says of itself.
  for (const std::string_view hint : {tree_[node].placeholder, tree_[node].description}) {
    if (tree_[node].name.empty() && !hint.empty()) row.texts.push_back(word_for(hint));
  }
  return row;
}

Whereabouts::Row Whereabouts::surroundings_of(NodeIndex node) {
  const Fingerprint& print = identities_.of(node);
  const NodeIndex row = identities_.row_of(node);
  if (print.in_row && (!print.is_alone || is(tree_[row].role, record))) {
    // A twin with no row of its own has its neighbours' text on one side, unless its line shows which is its own.
    const Identities::Span line = line_of(row);
    const bool is_flat = print.span.first < row || print.span.second > tree_[row].end;
    const std::vector<std::string> own =
        is_flat ? texts_in({std::max(line.first, print.span.first), std::min(line.second, print.span.second)}, node)
                : std::vector<std::string>();
    return {own.empty() ? texts_in(print.span, node) : own};
  }
  // The last row of a list has no twins to show its bounds.
  for (NodeIndex at = node; at != 0;) {
    at = tree_[at].parent;
    Row found{texts_in({at, tree_[at].end}, node)};
    if (found.texts.empty()) continue;
    NodeIndex first = at;
    while (tree_[first].name.empty() && first + 1 < tree_[at].end) ++first;
    found.is_form = tree_[first].has(labelling) || is(tree_[first].role, field);
    const bool is_card = at != 0 && tree_[at].role == Role::generic && tree_[at].end - at <= max_row_nodes &&
                         (title_ == 0 || !tree_.encloses(at, title_));
    if (is_card) return found;
    // Of a whole page, only what is next to it counts.
    const std::vector<std::string> beside = texts_in(line_of(node), node);
    const std::vector<std::string> before = texts_in({std::max(at, node - std::min(node, max_lead_nodes)), node}, node);
    found.texts = beside.empty() && !before.empty() ? std::vector{before.back()} : beside;

    return found;
  }
  return {};
}

std::vector<std::string> Whereabouts::covers_of(NodeIndex node) const {
  std::vector<std::string> covers;
  const auto add = [&](std::string_view text) {
    if (!text.empty() && text != tree_[node].name && !has(covers, std::string(text))) covers.push_back(word_for(text));
  };
  const bool is_governed = !is(tree_[node].role, scope) && tree_[node].role != Role::tab;
  if (is_governed) add(headings_[node] == 0 ? "" : tree_[headings_[node]].name);
  bool is_in_record = is(tree_[node].role, record);
  bool is_framed = false;
  for (NodeIndex at = tree_[node].parent; at != 0; at = tree_[at].parent) {
    const Node& outer = tree_[at];
    const bool is_record = is(outer.role, record);
    if (outer.role != Role::window && (!is(outer.role, control | record) || (is_record && is_in_record)))
      add(outer.name);
    if (is(outer.role, dialog_box) || (is_record && is_in_record && outer.name.empty())) {
      const std::vector<std::string> texts = texts_in({at + 1, outer.end}, node);
      const auto first =
          std::ranges::find_if(texts, [&](const std::string& text) { return text != outer.name && has_letter(text); });
      if (first != texts.end() && !has(covers, *first)) covers.push_back(*first);
    }
    is_in_record = is_in_record || is_record;
    is_framed =
        is_framed || is(outer.role, dialog_box) || outer.role == Role::navigation || outer.role == Role::contentinfo;
  }
  if (is_governed && !is_framed && title_ != 0 && title_ < node) add(tree_[title_].name);
  return covers;
}

bool Whereabouts::fits(NodeIndex node, const Locator::Step& step) {
  std::vector<std::string> covers = step.under.empty() ? std::vector<std::string>() : covers_of(node);
  for (std::string& cover : covers) cover = mask_quantities(cover);
  const auto is_cover = [&](const std::string& text) {
    return std::ranges::count(covers, mask_quantities(word_for(text))) != 0;
  };
  if (!std::ranges::all_of(step.under, is_cover)) return false;
  if (step.in.empty()) return true;
  const Row row = row_of(node);
  return std::ranges::all_of(step.in, [&](const std::string& text) { return has(row.texts, text); });
}

std::optional<std::string> Whereabouts::locator_of(NodeIndex node) {
  const Node& self = tree_[node];
  const bool reads_as_content = self.name.empty() && !is(self.role, field);
  Locator::Step step{std::string(role_name(self.role)),
                     collapse_space(reads_as_content ? tree_.text_of(node, 20'000) : self.name),
                     {},
                     covers_of(node)};
  const auto is_single = [&] { return locate(tree_, {{step}}) == std::vector{node}; };
  // A region is what it is whatever it holds.
  if (reads_as_content && (is(self.role, scope) || self.has(scrollable) || self.role == Role::list)) {
    if (locate(tree_, {{{step.role, std::nullopt}}}) == std::vector{node}) return step.role;
  }
  const Fingerprint& print = identities_.of(node);
  const Row row = row_of(node);
  // A name of its own says which field or link it is. "Delete" does not.
  const bool is_labelled = is(self.role, field) && !self.name.empty();
  const bool shares_line = !texts_in(line_of(node), node).empty();
  const bool needs_lead = !is_labelled && (shares_line || (print.lead != 0 && self.role != Role::link));
  const bool needs_card = print.card != 0 && !(row.is_form && is_labelled);
  const bool is_placed = print.in_row || (is(self.role, control) && (needs_card || needs_lead));
  const bool is_section = !print.is_alone && !shares_line && print.span.first < identities_.row_of(node) &&
                          follows_heading(node) && is_single();
  const auto first_words = std::ranges::find_if(row.texts, has_letter);
  for (auto text = row.texts.begin(); text != row.texts.end() && is_placed && !is_section; ++text) {
    // Counts and amounts change under the same row, so they are named only where nothing else will do.
    const bool is_steady = mask_quantities(*text) == *text && (has_letter(*text) || text->size() > 1);
    if (text == first_words || (print.in_row && is_steady && step.in.size() < max_usual_texts))
      step.in.push_back(*text);
  }
  if (!is_single()) step.in = row.texts;
  std::erase_if(step.under, [&](const std::string& cover) { return has(step.in, cover); });
  return is_single() ? std::optional(text_of(step)) : std::nullopt;
}

}  // namespace handrail
