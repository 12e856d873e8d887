// UTF-8 text. Invalid bytes are read as U+FFFD everywhere.
#pragma once

#include <fmt/core.h>  // IWYU pragma: export

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace handrail {

// Reads one character and moves `text` past it. `text` must not be empty.
char32_t take_character(std::string_view& text);
void append_character(std::string& out, char32_t character);
bool is_letter(char32_t character);
bool has_letter(std::string_view text);
std::u16string to_utf16(std::string_view text);
inline int utf16_length(std::string_view text) { return static_cast<int>(to_utf16(text).size()); }
int character_count(std::string_view text);
constexpr bool is_digit(char32_t character) { return character >= '0' && character <= '9'; }

// Appends a JSON string that is also safe on a terminal: one line, no controls, no direction overrides.
void append_quoted(std::string& out, std::string_view text);
std::string quote(std::string_view text);
// As quote(), of the first `max_bytes` or so.
std::string quote_brief(std::string_view text, std::size_t max_bytes = 120);
// The index of the mark that closes the one at the start of `text`, skipping escapes. Past the end if there is none.
std::size_t closing_quote(std::string_view text);
// As quote(), but bare: for addresses and messages that end a line.
std::string printable(std::string_view text);
// For a reply. Several lines stay several lines, but each is quoted, so that none can pass for a line of a snapshot.
std::string as_lines(std::string_view text);
// For formats without escapes: drops what printable() would escape, but for line ends and tabs.
std::string without_controls(std::string_view text);
// As without_controls(), for the text or a quoted attribute of HTML or XML.
std::string as_markup(std::string_view text);

// The longest start of `text` within `max_bytes`, ending at a space or line end if one is near.
std::string_view head(std::string_view text, std::size_t max_bytes);
std::string abbreviate(std::string_view text, std::size_t max_bytes);

std::string_view trim(std::string_view text);
// Trims, and turns each run of white space (no-break spaces too) into one space.
std::string collapse_space(std::string_view text);
// The form in which queries are compared: collapse_space(), composed, case-folded, without icon glyphs.
std::string comparable(std::string_view text);
// Without spaces, punctuation and the commoner symbols.
std::string letters_and_digits(std::string_view text);
std::string ascii_lower(std::string_view text);
std::string replaced(std::string_view text, std::string_view from, std::string_view to);
bool contains(std::string_view text, std::string_view part);
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(std::span<const std::string> parts, std::string_view separator);
inline std::string join(std::span<const std::string_view> parts, std::string_view separator) {
  return join(std::vector<std::string>(parts.begin(), parts.end()), separator);
}
std::optional<long long> parse_integer(std::string_view text);
std::optional<double> parse_number(std::string_view text);
// "1 link", "2 links".
std::string count_of(std::size_t count, std::string_view noun);
std::size_t edit_distance(std::string_view from, std::string_view to);

// A text file's bytes as UTF-8, whether it was saved with a byte-order mark or as UTF-16.
std::string decode_text_file(std::string_view bytes);

}  // namespace handrail
