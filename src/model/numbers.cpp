#include "model/numbers.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace handrail {
namespace {

struct Duration {
  double seconds = 0;
  double step = 1;  // How coarsely it is shown.
  bool is_age = false;
};

struct Timed {
  std::string rest;
  std::vector<Duration> durations;
};

std::size_t end_of_number(std::string_view text, std::size_t at) {
  while (at < text.size() && (is_digit(text[at]) ||
                              (contains(".,:", text.substr(at, 1)) && at + 1 < text.size() && is_digit(text[at + 1]))))
    ++at;
  return at;
}

bool take_word(std::string_view& text, std::string_view word) {
  const std::string_view rest = text.starts_with(' ') ? text.substr(1) : text;
  if (!rest.starts_with(word) || (rest.size() > word.size() && is_letter(rest[word.size()]))) return false;
  text = rest.substr(word.size());
  return true;
}

// Reads "minutes ago" after its number. Only seconds need no "ago": "2 hours" may be what is booked.
std::optional<Duration> take_unit(std::string_view& text, double count) {
  static constexpr auto units = std::to_array<std::pair<std::string_view, double>>(
      {{"s sec secs second seconds", 1}, {"m min mins minute minutes", 60}, {"h hr hrs hour hours", 3600}});
  for (const auto& [words, seconds] : units) {
    for (const std::string_view word : split(words, ' ')) {
      std::string_view rest = text;
      if (!take_word(rest, word)) continue;
      const bool is_age = take_word(rest, "ago");
      if (!is_age && seconds != 1) return std::nullopt;
      text = rest;
      return Duration{count * seconds, seconds, is_age};
    }
  }
  return std::nullopt;
}

std::optional<Duration> take_duration(std::string_view& text) {
  std::string_view rest = text;
  std::optional<Duration> duration;
  const std::string_view number = text.substr(0, is_digit(text.front()) ? end_of_number(text, 0) : 0);
  rest.remove_prefix(number.size());
  if (contains(number, ":")) {
    duration.emplace();
    for (const std::string_view part : split(number, ':'))
      duration->seconds = duration->seconds * 60 + parse_number(part).value_or(0);
  } else if (!number.empty()) {
    duration = take_unit(rest, parse_number(number).value_or(0));
  } else if (take_word(rest, "just now") || take_word(rest, "now") || take_word(rest, "a few seconds ago")) {
    duration = {0, 60, true};
  } else if (take_word(rest, "a") || take_word(rest, "an")) {
    duration = take_unit(rest, 1);
  }
  if (duration) text = rest;
  return duration;
}

Timed split_times(std::string_view text) {
  const std::string lower = ascii_lower(text);
  Timed timed;
  bool starts_word = true;
  for (std::string_view rest = lower; !rest.empty();) {
    if (const auto duration = starts_word && rest.front() != ' ' ? take_duration(rest) : std::nullopt) {
      timed.durations.push_back(*duration);
      continue;
    }
    starts_word = !is_letter(rest.front()) && !is_digit(rest.front());
    timed.rest += rest.front();
    rest.remove_prefix(1);
  }
  return timed;
}

}  // namespace

Numbered split_numbers(std::string_view text) {
  constexpr std::string_view minus = "−";
  Numbered split;
  for (std::size_t at = 0; at < text.size();) {
    const bool may_be_signed = at == 0 || text[at - 1] == ' ' || text[at - 1] == '(';
    std::size_t digits = at;
    if (may_be_signed && (text[at] == '+' || text[at] == '-')) ++digits;
    if (may_be_signed && text.substr(at).starts_with(minus)) digits += minus.size();
    if (digits >= text.size() || !is_digit(text[digits])) {
      split.wording += text[at++];
      continue;
    }
    split.numbers.push_back(text.substr(at, end_of_number(text, digits) - at));
    split.wording += '#';
    at += split.numbers.back().size();
  }
  return split;
}

std::string_view without_badge(std::string_view text) {
  const std::size_t open = text.rfind('(');
  if (open == std::string_view::npos || open == 0 || !text.ends_with(')')) return text;
  return parse_integer(text.substr(open + 1, text.size() - open - 2)) ? trim(text.substr(0, open)) : text;
}

std::string without_counts(std::string_view text) {
  std::string kept;
  bool follows_word = false;
  for (const std::string_view word : split(without_badge(text), ' ')) {
    // A pager's "1–10 of 42" is made of counts too.
    const bool is_count = !follows_word && !word.empty() && std::ranges::all_of(replaced(word, "–", ""), is_digit);
    const bool joins_counts = word == "of" && kept.ends_with("# ");
    kept += is_count ? "#" : word;
    kept += ' ';
    follows_word = has_letter(word) && !word.ends_with(':') && !word.ends_with(',') && !joins_counts;
  }
  return kept;
}

std::string without_times(std::string_view text) { return split_times(text).rest; }

bool moved_with_clock(std::string_view was, std::string_view now, double elapsed_seconds) {
  const Timed before = split_times(was);
  const Timed after = split_times(now);
  const auto agrees = [&](const Duration& from, const Duration& to) {
    const double moved = from.is_age ? to.seconds - from.seconds : std::abs(to.seconds - from.seconds);
    return from.is_age == to.is_age && moved >= 0 && moved <= elapsed_seconds + from.step;
  };
  return before.rest == after.rest && !before.durations.empty() &&
         std::ranges::equal(before.durations, after.durations, agrees);
}

}  // namespace handrail
