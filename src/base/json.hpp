// Boost.JSON, with reading that tolerates what browsers send and writing that is safe on a terminal.
#pragma once

#include <boost/json/array.hpp>
#include <boost/json/object.hpp>
#include <boost/json/value.hpp>
#include <optional>
#include <string>
#include <string_view>

namespace handrail {

using Json = boost::json::value;
using JsonObject = boost::json::object;
using JsonArray = boost::json::array;

// Two levels of JSON make one level of a saved tree.
constexpr std::size_t max_json_depth = 4200;

// Half surrogate pairs become U+FFFD. On failure, `problem` gets the cause and the line.
std::optional<Json> parse_json(std::string_view text, std::string* problem = nullptr);

// Client messages need little depth, and must be strict JSON.
constexpr std::size_t max_message_depth = 64;
std::optional<Json> parse_json_message(std::string_view bytes, std::string& problem);

// Parses a file as people save it: any usual encoding, and stray lines before or after the document.
// Fails with Code::file_error, naming `source`.
Json parse_json_file(std::string_view bytes, std::string_view source, std::string_view suggestion);

std::string to_json_text(const Json& value);
// With a line for each member and element.
std::string to_indented_json(const Json& value);

// Lenient look-ups: a missing member, or one of another type, reads as empty, zero or false.
const Json& member(const Json& object, std::string_view key);
std::string_view string_of(const Json& value);
double number_of(const Json& value);
const JsonArray& array_of(const Json& value);
inline std::string_view string_at(const Json& object, std::string_view key) { return string_of(member(object, key)); }
inline std::string text_at(const Json& object, std::string_view key) { return std::string(string_at(object, key)); }
inline double number_at(const Json& object, std::string_view key) { return number_of(member(object, key)); }
inline const JsonArray& array_at(const Json& object, std::string_view key) { return array_of(member(object, key)); }
int int_at(const Json& object, std::string_view key);
bool flag_at(const Json& object, std::string_view key);

}  // namespace handrail
