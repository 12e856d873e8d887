#include "engine/text_selection.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "engine/actions.hpp"

namespace handrail {
namespace {

constexpr std::size_t context_bytes = 24;
constexpr Millis selection_timeout{400};

std::string_view tail_of(std::string_view text) {
  while (text.size() > context_bytes) take_character(text);
  return text;
}

// Whole words if there are any, so that "art" is not taken from "start".
std::vector<std::size_t> places_of(std::string_view whole, std::string_view part) {
  const auto is_word = [&](std::size_t at) {
    const auto byte = static_cast<unsigned char>(at < whole.size() ? whole[at] : ' ');
    return byte >= 0x80 || is_letter(byte) || is_digit(byte);
  };
  std::vector<std::size_t> all;
  std::vector<std::size_t> words;
  for (std::size_t at = whole.find(part); at != std::string_view::npos; at = whole.find(part, at + part.size())) {
    all.push_back(at);
    if (!is_word(at - 1) && !is_word(at + part.size())) words.push_back(at);
  }
  return words.empty() ? all : words;
}

std::size_t place_in(const Element& element, const ElementText& whole, const actions::TextRange& range) {
  const std::vector<std::size_t> places = places_of(whole.text, range.text);
  const auto count = static_cast<int>(places.size());
  const std::string who = element.mention();
  if (places.empty())
    throw Error(Code::element_not_found, fmt::format("{} does not have the text {}", who, quote_brief(range.text)),
                whole.is_whole ? "Pass text as it stands there, with its case." : "Scroll to it first.");
  if (range.nth > count || (range.nth == 0 && count > 1))
    throw Error(range.nth == 0 ? Code::ambiguous_target : Code::element_not_found,
                fmt::format("{} has {} {}", who, quote_brief(range.text), count_of(places.size(), "time")),
                fmt::format("Pass more of the text, or --nth from 1 to {}.", count));
  return places[static_cast<std::size_t>(std::max(range.nth, 1) - 1)];
}

}  // namespace

ElementText text_of(Session& session, const Element& element, Deadline deadline) {
  const Node& node = element.node();
  if (auto* const page = session.as<WebPage>())
    return page->text_of(node.handle, node.text_kind == TextKind::code, deadline);
  return {node.has(editable) || !node.value.empty() ? std::string(node.value) : element.tree().text_of(element.index)};
}

TextSelection selection_in(const Tree& tree) {
  const NodeIndex field = tree.first_with(focused).value_or(0);
  const NodeIndex holder = tree[0].selection.empty() ? field : 0;
  return {holder, tree[holder].selection, tree[holder].caret};
}

std::string caret_place(std::string_view value, int caret) {
  std::string_view rest = value;
  for (; caret > 0 && !rest.empty(); --caret) take_character(rest);
  const std::string_view before = value.substr(0, value.size() - rest.size());
  const std::string_view in_line = before.substr(before.rfind('\n') + 1);
  std::string place = in_line.empty() ? "at the start" : "after " + quote(tail_of(in_line));
  if (!contains(value, "\n")) return place;
  return fmt::format("{} {} line {}", place, in_line.empty() ? "of" : "in", std::ranges::count(before, '\n') + 1);
}

namespace actions {

ActionReply select_text(ActionRun& run, const Target& target, const TextRange& range) {
  SelectText selection;
  run.deliver(target, [&](const Element& element) {
    if (element.node().has(secure)) unsupported(element, "holds a secret", "Use `fill` to replace it.");
    const ElementText whole = text_of(run.session(), element, run.deadline());
    const std::size_t start = range.text.empty() ? 0 : place_in(element, whole, range);
    const std::string text = range.text.empty() ? whole.text : range.text;
    const bool is_code = element.node().text_kind == TextKind::code;
    if (is_code && !whole.is_whole)
      unsupported(element, "shows only a part of its text", "Move its caret with keys, or use `fill`.");
    selection = {whole.text.substr(0, start), range.caret == Side::onto ? text : "", is_code};
    if (range.caret == Side::after) selection.before += text;
    return selection;
  });
  const std::string who = run.subject().mention();
  const auto is_selected = [&](const ViewPtr& view) {
    const std::string shown = letters_and_digits(comparable(selection_in(view->tree).text));
    return shown.empty() == letters_and_digits(comparable(selection.text)).empty() &&
           letters_and_digits(comparable(selection.text)).starts_with(shown);
  };
  const bool is_checkable = run.session().as<WebPage>() != nullptr && !selection.is_code;
  if (is_checkable && !run.await(is_selected, selection_timeout))
    run.fail(who + " did not keep the selection", "The page may forbid selecting there. Try `drag`, or keys.");
  if (!is_checkable && !run.outcome().is_confirmed) run.note("keys were sent for it; the selection is not confirmed");
  if (range.caret == Side::onto)
    return run.finish("select-text", fmt::format("selected {} in {}", quote_brief(selection.text), who));
  const bool is_before = range.caret == Side::before;
  std::string place = range.text.empty() ? (is_before ? "at the start" : "at the end")
                                         : (is_before ? "before " : "after ") + quote_brief(range.text);
  return run.finish("select-text", fmt::format("put the caret {} in {}", place, who));
}

}  // namespace actions
}  // namespace handrail
