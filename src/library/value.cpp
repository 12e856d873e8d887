
#include <algorithm>
#include <array>
#include <cmath>

#include "base/error.hpp"
#include "base/text.hpp"
#include "library/convert.hpp"

namespace handrail {
namespace {

// Beyond this a double skips whole numbers.
constexpr double max_exact = 9'007'199'254'740'992.0;

constexpr std::array type_names{"null", "a boolean", "a number", "a string", "an array", "an object"};

bool is_whole(double number) { return std::trunc(number) == number && std::abs(number) <= max_exact; }

const Value& null() {
  static const Value value;
  return value;
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): replies are bounded by max_json_depth.
Json to_boost(const Value& value) {
  if (value.is_bool()) return value.as_bool();
  if (value.is_number())
    return is_whole(value.as_number()) ? Json(static_cast<std::int64_t>(value.as_number())) : Json(value.as_number());
  if (value.is_string()) return Json(value.as_string());
  if (value.is_array()) {
    JsonArray elements;
    for (const Value& element : value.as_array()) elements.push_back(to_boost(element));
    return elements;
  }
  if (value.is_null()) return nullptr;
  JsonObject members;
  for (const auto& [key, inner] : value.as_object()) members[key] = to_boost(inner);
  return members;
}

Value from_boost(const Json& json) {
  if (json.is_bool()) return json.get_bool();
  if (json.is_number()) return number_of(json);
  if (json.is_string()) return string_of(json);
  if (json.is_array()) {
    Value::Array elements;
    for (const Json& element : json.get_array()) elements.push_back(from_boost(element));
    return {std::move(elements)};
  }
  if (json.is_null()) return nullptr;
  Value::Object members;
  for (const auto& entry : json.get_object()) members.emplace_back(entry.key(), from_boost(entry.value()));
  return {std::move(members)};
}

bool Value::operator==(const Value& other) const { return value_ == other.value_; }
// NOLINTEND(misc-no-recursion)

Value Value::parse(std::string_view json) {
  std::string problem;
  const std::optional<Json> parsed = parse_json(decode_text_file(json), &problem);
  if (!parsed) throw Error(Code::invalid_args, "The text is not JSON: " + problem, "Correct it.");
  return from_boost(*parsed);
}

std::string Value::to_json() const { return to_json_text(to_boost(*this)); }

template <typename Wanted>
const Wanted& Value::get(std::string_view wanted) const {
  static const Wanted empty{};
  if (is_null()) return empty;
  if (const auto* held = std::get_if<Wanted>(&value_)) return *held;
  throw Error(Code::invalid_args, fmt::format("The value is {}, not {}", type_names.at(value_.index()), wanted),
              "Check its type first.");
}

bool Value::as_bool() const { return get<bool>("a boolean"); }
double Value::as_number() const { return get<double>("a number"); }
const std::string& Value::as_string() const { return get<std::string>("a string"); }
const Value::Array& Value::as_array() const { return get<Array>("an array"); }
const Value::Object& Value::as_object() const { return get<Object>("an object"); }

std::int64_t Value::as_integer() const {
  if (!is_whole(as_number())) throw Error(Code::invalid_args, to_json() + " is not a whole number", "Use as_number().");
  return static_cast<std::int64_t>(as_number());
}

const Value& Value::operator[](std::string_view key) const {
  const auto found = std::ranges::find(as_object(), key, &Object::value_type::first);
  return found == as_object().end() ? null() : found->second;
}

const Value& Value::operator[](std::size_t index) const {
  return index < as_array().size() ? as_array()[index] : null();
}

}  // namespace handrail
