#include "frontends/compat/selenium/reports.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"

namespace handrail::selenium {
namespace {

constexpr std::size_t max_requests = 100;

// The lines of `text` that `other` lacks.
std::string lines_beyond(std::string_view text, std::string_view other, std::string_view mark) {
  const std::vector<std::string_view> theirs = split(other, '\n');
  std::multiset<std::string_view> unmatched(theirs.begin(), theirs.end());
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    if (unmatched.extract(line).empty()) lines += fmt::format("\n{} {}", mark, line);
  }
  return lines;
}

std::string_view level_named(std::string_view name) {
  const std::string level = ascii_lower(name);
  if (level == "error" || level == "severe") return "SEVERE";
  if (level.starts_with("warn")) return "WARNING";
  return level == "debug" ? "DEBUG" : "INFO";
}

}  // namespace

std::string snapshot_block(Call& call) {
  const Json& expectation = member(call.arguments, "expectation");
  const Json& options = member(expectation, "snapshotOptions");
  const std::string_view selector = string_at(options, "selector");
  if (!call.page || !selector.empty())
    call.look("snapshot", selector.empty() ? JsonObject() : JsonObject{{"selector", selector}});
  std::string text = fmt::format("Page: {}\nURL: {}\n\n{}", call.page->title, call.page->url, call.page->tree);
  if (const auto most = static_cast<std::size_t>(int_at(options, "maxLength")); most > 0 && text.size() > most) {
    // Half a ref would be another ref.
    const std::size_t end = text.rfind('\n', most);
    text = std::string(end == std::string::npos ? head(text, most) : text.substr(0, end)) + "\n... (truncated)";
  }
  const std::scoped_lock lock(call.state.mutex);
  const std::string last = std::exchange(call.state.last_snapshots[call.session], text);
  const Json& diff = member(expectation, "diffOptions");
  if (!flag_at(diff, "enabled") || last.empty()) return text;
  const bool is_unified = string_at(diff, "format") == "unified";
  const std::string changes =
      lines_beyond(last, text, is_unified ? "-" : "[REMOVED]") + lines_beyond(text, last, is_unified ? "+" : "[ADDED]");
  return "[DIFF]" + (changes.empty() ? "\n[NO CHANGES]" : changes);
}

std::string console_block(Call& call, const std::vector<std::string>& levels, int most) {
  const Json messages = call.run("console");
  std::vector<std::string> lines;
  for (const Json& message : array_of(messages)) {
    const std::string_view level = level_named(string_at(message, "level"));
    if (levels.empty() || std::ranges::count(levels, level, level_named) != 0)
      lines.push_back(fmt::format("[{}] {}", level, printable(abbreviate(string_at(message, "text"), 1000))));
  }
  return lines.empty() ? "No console logs."
                       : join(std::span(lines).last(std::min(lines.size(), static_cast<std::size_t>(most))), "\n");
}

std::string network_block(Call& call) {
  // Without their queries, which may hold what was typed.
  const Json data = call.run("eval", {{"script",
                                       "performance.getEntriesByType('resource').map((each) => "
                                       "[each.initiatorType, each.responseStatus || '-', Math.round(each.duration) + "
                                       "'ms', each.name.split('?')[0]].join(' '))"}});
  const JsonArray& requests = array_at(data, "result");
  std::string text = fmt::format("Network requests ({}):", requests.size());
  for (const Json& request : std::span(requests).last(std::min(requests.size(), max_requests)))
    text += "\n  " + printable(abbreviate(string_of(request), 300));
  return text;
}

}  // namespace handrail::selenium
