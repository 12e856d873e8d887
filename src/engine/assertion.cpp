#include "engine/assertion.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "engine/snapshot.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_differences = 20;

// Retries until `problem` returns nothing.
void retry_until(Session& session, Deadline deadline, const std::function<std::string()>& problem,
                 const std::string& advice) {
  for (;;) {
    const std::string wrong = problem();
    if (wrong.empty()) return;
    // A saved file never changes.
    if (deadline.passed() || session.as<LiveBackend>() == nullptr) throw Error(Code::check_failed, wrong, advice);
    session.live().await_change(deadline.within(poll_interval));
  }
}

std::string problem_of_element(Session& session, const ViewPtr& view, const Condition& condition,
                               const std::optional<std::string>& value) {
  const std::string_view lacks = condition.gone ? "still has" : "does not have";
  const bool is_plain = !condition.text && !value &&
                        (condition.state.empty() || condition.state == "visible" || condition.state == "hidden");
  const bool is_there = holds(session, view, {.element = condition.element});
  const bool must_be_there = !is_plain || (condition.state == "hidden") == condition.gone;
  if (is_there != must_be_there)
    return fmt::format("{} is {}", printable(condition.element.text()), is_there ? "still there" : "not there");
  if (is_plain) return "";
  const Element element = session.resolve(view, condition.element);
  const std::string shown = describe(view->tree, element.index, element.ref, {.focus = false});
  if (!condition.state.empty() && is_in_state(session, view, condition.element, condition.state) == condition.gone)
    return fmt::format("{} is {} {}", shown, condition.gone ? "still" : "not", printable(condition.state));
  if (value && element.node().has(secure))
    throw Error(Code::action_not_supported, shown + " holds a password", "Assert what it leads to instead.");
  if (value && (element.node().value == *value) == condition.gone)
    return fmt::format("{} {} the value {}", shown, lacks, quote_brief(*value));
  const std::string text = fmt::format("{}\n{}", element.node().name, view->tree.text_of(element.index));
  if (condition.text && contains(comparable(text), comparable(*condition.text)) == condition.gone)
    return fmt::format("{} {} the text {}; it reads {}", shown, lacks, quote_brief(*condition.text),
                       quote_brief(collapse_space(view->tree.text_of(element.index, 300)), 200));
  return "";
}

std::string differences(const std::vector<std::string>& expected, const std::vector<std::string>& found) {
  std::vector<std::string> lines;
  const auto list = [&](const std::vector<std::string>& side, const std::vector<std::string>& other,
                        std::string_view word) {
    std::multiset<std::string_view> unmatched(other.begin(), other.end());
    for (const std::string& line : side) {
      if (!unmatched.extract(line))
        lines.push_back(fmt::format("{} {}", word, printable(abbreviate(trim(line).substr(2), 300))));
    }
  };
  list(expected, found, "missing:");
  list(found, expected, "new:");
  if (lines.empty())
    lines.push_back("out of order: " +
                    printable(abbreviate(trim(*std::ranges::mismatch(expected, found).in2).substr(2), 300)));
  const std::size_t count = lines.size();
  lines.resize(std::min(count, max_differences));
  return join(lines, "\n") + (count > lines.size() ? fmt::format("\n({} more)", count - lines.size()) : "");
}

}  // namespace

void assert_that(Session& session, const Condition& condition, const std::optional<std::string>& value,
                 Deadline deadline) {
  retry_until(
      session, deadline,
      [&]() -> std::string {
        const ViewPtr view = session.capture_for({}, {}, capture_deadline(deadline), {&condition.element, 1});
        if (!condition.url.empty() && !holds(session, view, {.url = condition.url, .gone = condition.gone}))
          return fmt::format("The address is {}, which is {} {}", printable(abbreviate(view->tree[0].url, 300)),
                             condition.gone ? "like" : "not like", quote_brief(condition.url));
        if (!condition.element.empty()) return problem_of_element(session, view, condition, value);
        if (!condition.text || holds(session, view, {.text = condition.text, .gone = condition.gone})) return "";
        return fmt::format("The text {} is {}", quote_brief(*condition.text),
                           condition.gone ? "still there" : "not there");
      },
      "Run `snapshot` to see what is there, or allow more time with --timeout.");
}

std::vector<std::string> stable_lines(std::string_view snapshot) {
  std::vector<std::string> lines;
  for (std::string_view rest : split(snapshot, '\n')) {
    if (!trim(rest).starts_with("- ")) continue;
    rest = rest.substr(0, rest.find_last_not_of(" \t\r") + 1);
    std::string& line = lines.emplace_back();
    for (bool in_quotes = false; !rest.empty();) {
      // Where the focus, the caret and the selection are is no part of what the page shows.
      constexpr std::string_view selection = " [selection=";
      const std::size_t inner =
          rest.starts_with(selection) ? selection.size() + closing_quote(rest.substr(selection.size())) : 0;
      const std::string_view mark =
          !in_quotes && rest.starts_with(" [") ? rest.substr(0, rest.find(']', inner) + 1) : "";
      if (mark == " [focused]" || mark.starts_with(" [caret=") || mark.starts_with(selection) || parse_ref(mark)) {
        rest.remove_prefix(mark.size());
        continue;
      }
      const std::string_view piece = rest.substr(0, in_quotes && rest.front() == '\\' ? 2 : 1);
      in_quotes = in_quotes != (piece == "\"");
      line += piece;
      rest.remove_prefix(piece.size());
    }
  }
  return lines;
}

std::vector<std::string> lasting_snapshot(Session& session, const Target& root, Deadline deadline) {
  // The caller does not see this snapshot, so it must not become the base of the next diff.
  const std::tuple seen(session.last_snapshot, session.last_controls, session.told);
  const Reply<Snapshot> reply =
      snapshot(session, {.budget = {Budget::unlimited, Budget::unlimited}, .root = root}, capture_deadline(deadline));
  std::tie(session.last_snapshot, session.last_controls, session.told) = seen;
  return stable_lines(reply.text);
}

void assert_snapshot(Session& session, const Target& root, const Lines& expected,
                     const std::function<Lines(const Lines&)>& lay_out, Deadline deadline) {
  retry_until(
      session, deadline,
      [&]() -> std::string {
        if (!root.empty() &&
            !holds(session, session.capture_for({}, {}, capture_deadline(deadline), {&root, 1}), {.element = root}))
          return printable(root.text()) + " is not there";
        const std::vector<std::string> found = lasting_snapshot(session, root, deadline);
        if (found == expected || lay_out(found) == lay_out(expected)) return "";
        return "The snapshot differs from the saved one:\n" + differences(expected, found);
      },
      "If the change is meant, save it with --update.");
}

}  // namespace handrail
