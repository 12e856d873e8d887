// A JSON value: the arguments of a command, and its data.
#pragma once

#include <concepts>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "handrail/export.hpp"

namespace handrail {

// NOLINTNEXTLINE(misc-no-recursion): a copy is as deep as the value, which parse() bounds.
class HANDRAIL_API Value {
 public:
  using Array = std::vector<Value>;
  using Object = std::vector<std::pair<std::string, Value>>;

  Value() = default;
  Value(std::nullptr_t) {}
  template <std::same_as<bool> Boolean>
  Value(Boolean boolean) : value_(boolean) {}
  template <typename Number>
    requires(std::is_arithmetic_v<Number> && !std::same_as<Number, bool>)
  Value(Number number) : value_(static_cast<double>(number)) {}
  Value(const char* text) : value_(std::string(text)) {}
  Value(std::string_view text) : value_(std::string(text)) {}
  Value(std::string text) : value_(std::move(text)) {}
  Value(Array elements) : value_(std::move(elements)) {}
  Value(Object members) : value_(std::move(members)) {}

  // Throws Error with Code::invalid_args.
  static Value parse(std::string_view json);
  std::string to_json() const;

  bool is_null() const { return std::holds_alternative<std::nullptr_t>(value_); }
  bool is_bool() const { return std::holds_alternative<bool>(value_); }
  bool is_number() const { return std::holds_alternative<double>(value_); }
  bool is_string() const { return std::holds_alternative<std::string>(value_); }
  bool is_array() const { return std::holds_alternative<Array>(value_); }
  bool is_object() const { return std::holds_alternative<Object>(value_); }

  // Replies leave out what does not apply, so null reads as false, 0 or empty. Any other type throws Error with
  // Code::invalid_args.
  bool as_bool() const;
  double as_number() const;
  std::int64_t as_integer() const;
  const std::string& as_string() const;
  const Array& as_array() const;
  const Object& as_object() const;

  // Null if there is no such member or element.
  const Value& operator[](std::string_view key) const;
  const Value& operator[](std::size_t index) const;

  // Objects are equal if they have the same members in the same order.
  bool operator==(const Value& other) const;

 private:
  template <typename Wanted>
  const Wanted& get(std::string_view wanted) const;

  std::variant<std::nullptr_t, bool, double, std::string, Array, Object> value_;
};

}  // namespace handrail
