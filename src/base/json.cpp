#include "base/json.hpp"

#include <algorithm>
#include <boost/json/parser.hpp>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail {
namespace {

// 'h' for the escape of a high surrogate at `at`, 'l' for a low one, else 0.
char surrogate_at(std::string_view text, std::size_t at) {
  if (at + 6 > text.size() || text.substr(at, 2) != "\\u" || (text[at + 2] | 0x20) != 'd') return 0;
  const char digit = static_cast<char>(text[at + 3] | 0x20);
  if (contains("89ab", {&digit, 1})) return 'h';
  return digit >= 'c' && digit <= 'f' ? 'l' : 0;
}

// Chromium writes half a pair as an escape, for which Boost.JSON rejects the whole message.
std::string without_lone_surrogates(std::string_view text) {
  std::string out(text);
  for (std::size_t at = out.find('\\'); at < out.size(); at = out.find('\\', at + 2)) {
    const char kind = surrogate_at(out, at);
    if (kind == 'h' && surrogate_at(out, at + 6) == 'l') {
      at += 6;
    } else if (kind != 0) {
      out.replace(at + 2, 4, "fffd");
    }
  }
  return out;
}

std::optional<Json> parse_once(std::string_view text, const boost::json::parse_options& options, std::string* problem) {
  boost::json::parser parser({}, options);
  boost::json::error_code failure;
  const std::size_t read = parser.write(text, failure);
  if (!failure) return parser.release();
  if (problem != nullptr) {
    *problem = fmt::format("{} at line {}", failure.message(), 1 + std::ranges::count(text.substr(0, read), '\n'));
  }
  return std::nullopt;
}

std::optional<Json> parse_with(std::string_view text, std::size_t max_depth, bool is_lenient, std::string* problem) {
  boost::json::parse_options options;
  options.max_depth = max_depth;
  options.allow_trailing_commas = is_lenient;
  if (auto value = parse_once(text, options, nullptr)) return value;
  return parse_once(without_lone_surrogates(text), options, problem);
}

// Boost's own writer prints 1.5 as 1.5E0, and passes controls and invalid UTF-8 through.
// `margin` starts each line; without one, all is on one line.
// NOLINTNEXTLINE(misc-no-recursion): bounded by max_json_depth.
void append_json(std::string& out, const Json& value, std::string_view margin) {
  const std::string inner = margin.empty() ? std::string() : std::string(margin) + "  ";
  if (const auto* object = value.if_object()) {
    out += '{';
    for (const auto& entry : *object) {
      if (&entry != object->begin()) out += ',';
      out += inner;
      append_quoted(out, entry.key());
      out += margin.empty() ? ":" : ": ";
      append_json(out, entry.value(), inner);
    }
    if (!object->empty()) out += margin;
    out += '}';
  } else if (const auto* array = value.if_array()) {
    out += '[';
    for (const Json& element : *array) {
      if (&element != array->begin()) out += ',';
      out += inner;
      append_json(out, element, inner);
    }
    if (!array->empty()) out += margin;
    out += ']';
  } else if (value.is_string()) {
    append_quoted(out, value.get_string());
  } else if (value.is_int64()) {
    out += std::to_string(value.get_int64());
  } else if (value.is_uint64()) {
    out += std::to_string(value.get_uint64());
  } else if (value.is_double() && std::isfinite(value.get_double())) {
    out += fmt::format("{}", value.get_double());
  } else if (value.is_bool()) {
    out += value.get_bool() ? "true" : "false";
  } else {
    out += "null";
  }
}

}  // namespace

std::optional<Json> parse_json(std::string_view text, std::string* problem) {
  return parse_with(text, max_json_depth, true, problem);
}

std::optional<Json> parse_json_message(std::string_view bytes, std::string& problem) {
  std::optional<Json> value =
      parse_with(bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0), max_message_depth, false, &problem);
  if (contains(problem, "too deep")) problem = fmt::format("it nests more than {} levels deep", max_message_depth);
  return value;
}

Json parse_json_file(std::string_view bytes, std::string_view source, std::string_view suggestion) {
  const std::string decoded = decode_text_file(bytes);
  const std::string_view text = decoded;
  std::string problem = "it is empty";
  if (!trim(text).empty()) {
    if (auto value = parse_json(text, &problem)) return std::move(*value);
    // A terminal's copy has the prompt and the command around the document.
    const std::size_t first = trim(text).starts_with('{') ? 0 : text.find("\n{");
    const std::size_t last = text.rfind('}');
    if (first < last && last != std::string_view::npos) {
      if (auto value = parse_json(text.substr(first, last + 1 - first))) return std::move(*value);
    }
  }
  throw Error(Code::file_error, fmt::format("{} is not JSON: {}", printable(source), problem), std::string(suggestion));
}

std::string to_json_text(const Json& value) {
  std::string out;
  append_json(out, value, "");
  return out;
}

std::string to_indented_json(const Json& value) {
  std::string out;
  append_json(out, value, "\n");
  return out;
}

const Json& member(const Json& object, std::string_view key) {
  static const Json missing;
  const Json* found = object.is_object() ? object.get_object().if_contains(key) : nullptr;
  return found != nullptr ? *found : missing;
}

std::string_view string_of(const Json& value) {
  return value.is_string() ? std::string_view(value.get_string()) : std::string_view();
}

double number_of(const Json& value) { return value.is_number() ? value.to_number<double>() : 0; }

const JsonArray& array_of(const Json& value) {
  static const JsonArray missing;
  return value.is_array() ? value.get_array() : missing;
}

int int_at(const Json& object, std::string_view key) {
  return static_cast<int>(std::clamp(number_at(object, key), -2e9, 2e9));
}

bool flag_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_bool() && value.get_bool();
}

}  // namespace handrail
