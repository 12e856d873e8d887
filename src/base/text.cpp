#include "base/text.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <boost/nowide/utf/convert.hpp>
#include <charconv>
#include <cmath>
#include <cstdlib>
#include <memory>
#include <numeric>
#include <utility>

namespace handrail {
namespace {

constexpr char32_t replacement = 0xFFFD;

bool is_space(char32_t c) { return c == ' ' || (c >= '\t' && c <= '\r') || c == 0xA0 || c == 0x202F; }

bool must_escape(char32_t c) {
  return c < 0x20 || (c >= 0x7F && c <= 0x9F) || (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
}

void append_escaped(std::string& out, std::string_view text, bool in_quotes) {
  const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
  while (!text.empty()) {
    const auto plain = static_cast<std::size_t>(std::ranges::find_if_not(text, is_plain) - text.begin());
    out += text.substr(0, plain);
    text.remove_prefix(plain);
    if (text.empty()) break;
    const char32_t c = take_character(text);
    if (c == '\n') {
      out += "\\n";
    } else if (c == '\t') {
      out += "\\t";
    } else if (must_escape(c)) {
      out += fmt::format("\\u{:04x}", static_cast<unsigned>(c));
    } else {
      if (in_quotes && (c == '"' || c == '\\')) out += '\\';
      append_character(out, c);
    }
  }
}

std::string decode_utf16(std::string_view bytes, bool big_endian) {
  std::u16string units;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const auto byte = [&](bool is_high) {
      return static_cast<unsigned char>(bytes[at + (is_high == big_endian ? 0 : 1)]);
    };
    units += static_cast<char16_t>(byte(true) * 256U + byte(false));
  }
  return boost::nowide::utf::convert_string<char>(units.data(), units.data() + units.size());
}

template <typename Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number number{};
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (failure != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

}  // namespace

char32_t take_character(std::string_view& text) {
  utf8proc_int32_t character = static_cast<unsigned char>(text.front());
  utf8proc_ssize_t length = 1;
  if (character >= 0x80) {
    length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()), std::ssize(text), &character);
  }
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return length > 0 ? static_cast<char32_t>(character) : replacement;
}

void append_character(std::string& out, char32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  out.append(reinterpret_cast<const char*>(bytes.data()), static_cast<std::size_t>(length));
}

bool is_letter(char32_t character) {
  if (character < 0x80) return (character | 0x20) >= 'a' && (character | 0x20) <= 'z';
  const auto category = utf8proc_category(static_cast<utf8proc_int32_t>(character));
  return category >= UTF8PROC_CATEGORY_LU && category <= UTF8PROC_CATEGORY_LO;
}

void append_quoted(std::string& out, std::string_view text) {
  out += '"';
  append_escaped(out, text, true);
  out += '"';
}

std::string quote(std::string_view text) {
  std::string out;
  append_quoted(out, text);
  return out;
}

std::string quote_brief(std::string_view text, std::size_t max_bytes) { return quote(abbreviate(text, max_bytes)); }

std::size_t closing_quote(std::string_view text) {
  std::size_t end = 1;
  while (end < text.size() && text[end] != text.front()) end += text[end] == '\\' ? 2 : 1;
  return end;
}

std::string printable(std::string_view text) {
  std::string out;
  append_escaped(out, text, false);
  return out;
}

std::string without_controls(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if ((!must_escape(c) && c != 0xFFFE && c != 0xFFFF) || c == '\n' || c == '\t') append_character(out, c);
  }
  return out;
}

std::string as_markup(std::string_view text) {
  std::string out;
  for (const char c : without_controls(text))
    out += contains("<>&\"'", {&c, 1}) ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  return out;
}

std::string_view head(std::string_view text, std::size_t max_bytes) {
  if (text.size() <= max_bytes) return text;
  const std::size_t space = text.find_last_of(" \n", max_bytes);
  if (space != std::string_view::npos && space > max_bytes / 2) return text.substr(0, space);
  std::size_t end = max_bytes;
  while (end > 1 && max_bytes - end < 3 && (static_cast<unsigned char>(text[end]) & 0xC0) == 0x80) --end;
  return text.substr(0, end);
}

std::string abbreviate(std::string_view text, std::size_t max_bytes) {
  return std::string(head(text, max_bytes)) + (text.size() > max_bytes ? "…" : "");
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view spaces = " \t\r\n";
  const std::size_t first = text.find_first_not_of(spaces);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(spaces) + 1 - first);
}

std::string collapse_space(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  bool gap = false;
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if (is_space(c)) {
      gap = !out.empty();
      continue;
    }
    if (std::exchange(gap, false)) out += ' ';
    append_character(out, c);
  }
  return out;
}

std::string comparable(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char c) { return c < 0x80; })) return ascii_lower(collapse_space(text));
  constexpr char32_t zero_width_space = 0x200B;
  std::string without_icons;
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if ((c < 0xE000 || c > 0xF8FF) && c != zero_width_space) append_character(without_icons, c);
  }
  const std::string collapsed = collapse_space(without_icons);
  utf8proc_uint8_t* folded = nullptr;
  const auto length = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(collapsed.data()), std::ssize(collapsed),
                                   &folded, utf8proc_option_t(UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD | UTF8PROC_IGNORE));
  const std::unique_ptr<void, decltype(&std::free)> owner(folded, &std::free);
  if (length < 0) return ascii_lower(collapsed);
  return {reinterpret_cast<const char*>(folded), static_cast<std::size_t>(length)};
}

std::string letters_and_digits(std::string_view text) {
  std::string kept;
  while (!text.empty()) {
    const char32_t c = take_character(text);
    if (is_digit(c) || is_letter(c) || c > 0x2100) append_character(kept, c);
  }
  return kept;
}

std::string as_lines(std::string_view text) {
  if (!contains(text, "\n") && !text.starts_with("- ") && !text.starts_with("! ")) return printable(text);
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) lines.push_back(quote(line));
  return join(lines, "\n");
}

std::string ascii_lower(std::string_view text) {
  std::string out(text);
  for (char& c : out) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return out;
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  std::string out;
  for (std::size_t at = text.find(from); at != std::string_view::npos && !from.empty(); at = text.find(from)) {
    out.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return out += text;
}

bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (std::size_t end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string out;
  for (const std::string& part : parts) {
    if (&part != parts.data()) out += separator;
    out += part;
  }
  return out;
}

std::optional<long long> parse_integer(std::string_view text) { return parse_whole<long long>(text); }

std::optional<double> parse_number(std::string_view text) {
#ifdef __cpp_lib_to_chars
  const auto number = parse_whole<double>(text);
#else
  // Apple's library has no from_chars for these. strtod takes more: spaces, a plus sign and hexadecimal.
  if (text.empty() || text.starts_with('+') || text.find_first_not_of("0123456789.eE+-") != std::string_view::npos)
    return std::nullopt;
  const std::string digits(text);
  char* end = nullptr;
  const double value = std::strtod(digits.c_str(), &end);
  const auto number = *end == '\0' ? std::optional(value) : std::nullopt;
#endif
  return number && std::isfinite(*number) ? number : std::nullopt;
}

int character_count(std::string_view text) {
  int count = 0;
  for (; !text.empty(); ++count) take_character(text);
  return count;
}

bool has_letter(std::string_view text) {
  while (!text.empty()) {
    if (is_letter(take_character(text))) return true;
  }
  return false;
}

std::u16string to_utf16(std::string_view text) {
  return boost::nowide::utf::convert_string<char16_t>(text.data(), text.data() + text.size());
}

std::string count_of(std::size_t count, std::string_view noun) {
  const bool takes_es = noun.ends_with('x') || noun.ends_with("ch");
  const std::string_view plural = takes_es ? "es" : "s";
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural);
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> costs(to.size() + 1);
  std::iota(costs.begin(), costs.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = costs[0]++;
    for (std::size_t at = 1; at <= to.size(); ++at) {
      const std::size_t cost = std::min({costs[at] + 1, costs[at - 1] + 1, diagonal + (letter == to[at - 1] ? 0 : 1)});
      diagonal = std::exchange(costs[at], cost);
    }
  }
  return costs.back();
}

std::string decode_text_file(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  if (bytes.starts_with("\xFF\xFE")) return decode_utf16(bytes.substr(2), false);
  if (bytes.starts_with("\xFE\xFF")) return decode_utf16(bytes.substr(2), true);
  if (bytes.size() >= 2 && (bytes[0] == 0) != (bytes[1] == 0)) return decode_utf16(bytes, bytes[0] == 0);
  return std::string(bytes);
}

}  // namespace handrail
