// Text with its numbers taken apart, for telling a clock or a count from other changes.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace handrail {

struct Numbered {
  std::string wording;  // With "#" for each number.
  std::vector<std::string_view> numbers;
};

// A number has its sign and its inner points, commas and colons: "-1,200.50" and "1:59" are one each.
Numbered split_numbers(std::string_view text);

// "Inbox (3)" as "Inbox".
std::string_view without_badge(std::string_view text);
// "3 online" as "# online". Amounts stay, and so do numbers that follow a word, as in "Order 17".
std::string without_counts(std::string_view text);
// Without "1:59", "30 seconds" and "2 minutes ago".
std::string without_times(std::string_view text);
// Whether the texts differ only in such times, and each has moved no further than the clock has.
bool moved_with_clock(std::string_view was, std::string_view now, double elapsed_seconds);

}  // namespace handrail
