#include "engine/readback.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail {
namespace {

bool is_subsequence(std::string_view part, std::string_view whole) {
  for (const char c : whole) {
    if (!part.empty() && part.front() == c) part.remove_prefix(1);
  }
  return part.empty();
}

// "$1,234.50" as a number, read with the given decimal mark. Groups must be of three digits.
std::optional<double> amount(std::string_view text, char decimal) {
  const std::size_t first = text.find_first_of("0123456789");
  if (first == std::string_view::npos) return std::nullopt;
  const std::string_view digits = text.substr(first, text.find_last_of("0123456789") + 1 - first);
  std::string plain = contains(text.substr(0, first), "-") ? "-" : "";
  if (text.substr(0, first).ends_with(decimal)) plain += "0.";
  for (std::size_t at = 0; at < digits.size(); ++at) {
    const std::size_t group = std::min(digits.find_first_not_of("0123456789", at + 1), digits.size()) - at - 1;
    if (is_digit(digits[at]) || digits[at] == decimal) {
      plain += digits[at] == decimal ? '.' : digits[at];
    } else if (!contains(",. '", digits.substr(at, 1)) || group != 3) {
      return std::nullopt;
    }
  }
  return parse_number(plain);
}

// Phone numbers and dates: a mask may swap their separators for its own.
bool is_digit_groups(std::string_view text) {
  const bool has_only_separators = text.find_first_not_of("0123456789 ()+-./:") == std::string_view::npos;
  return has_only_separators && std::ranges::count_if(text, is_digit) >= 4 && !parse_number(text);
}

}  // namespace

Readback compare_readback(std::string_view wanted, std::string_view actual) {
  if (wanted == actual) return Readback::exact;
  const std::string want = comparable(wanted);
  const std::string have = comparable(actual);
  // Input masks do not span lines, so in multi-line text any added character is a mismatch.
  if (contains(wanted, "\n")) return want == have ? Readback::reformatted : Readback::rejected;
  const std::string want_core = letters_and_digits(want);
  const std::string have_core = letters_and_digits(have);
  bool is_same = want_core == have_core && (is_subsequence(want, have) || is_digit_groups(want));
  if (const auto number = parse_number(want); number && want.size() <= 15) {
    // 1250 that became 12.50 has the same digits and another meaning.
    const auto shown = amount(have, '.');
    const auto with_decimal_comma = amount(have, ',');
    if (shown == number || with_decimal_comma == number) return Readback::reformatted;
    const bool has_decimal_mark = have.find_first_of(".,") != std::string::npos;
    if ((shown || with_decimal_comma) && (has_decimal_mark || have.starts_with('-'))) is_same = false;
  }
  // A phone mask may put its country code in front.
  const bool has_country_code = have.starts_with('+') && want_core.size() >= 7 && have_core.ends_with(want_core) &&
                                have_core.size() <= want_core.size() + 3;
  return is_same || has_country_code ? Readback::reformatted : Readback::rejected;
}

}  // namespace handrail
