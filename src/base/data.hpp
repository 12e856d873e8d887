// Structs that are results. Their members are listed once, for the JSON form and the bindings' types to derive from.
#pragma once

#include <boost/describe/class.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Follows the struct, in its namespace. `bases` is in brackets. A member's final underscore is no part of its key.
#define HANDRAIL_DATA(Type, bases, ...)             \
  BOOST_DESCRIBE_STRUCT(Type, bases, (__VA_ARGS__)) \
  [[maybe_unused]] constexpr std::string_view data_name(const Type*) { return #Type; }

namespace handrail {

// A std::optional without a value is left out. This is null instead.
template <class T>
struct Nullable : std::optional<T> {
  using std::optional<T>::optional;
  Nullable(std::optional<T> value) : std::optional<T>(std::move(value)) {}
};

// Left out only in a case that the command's help names, so the bindings' types have it.
template <class T>
struct Usual : std::optional<T> {
  using std::optional<T>::optional;
};

// A text or a list that is left out when it is empty.
template <class T>
struct Sparse : T {
  Sparse() = default;
  Sparse(T value) : T(std::move(value)) {}
  Sparse(std::string_view text)
    requires std::is_same_v<T, std::string>
      : T(text) {}
  Sparse(const char* text)
    requires std::is_same_v<T, std::string>
      : T(text) {}
};

using SparseText = Sparse<std::string>;

// For a flag that is left out unless it is set.
inline std::optional<bool> if_set(bool flag) { return flag ? std::optional(true) : std::nullopt; }

// JSON with no fixed shape, such as a script's result. It is passed on unchanged.
struct JsonText {
  std::string text{};  // Empty for none.
};

// A struct whose keys have dashes for underscores overloads this.
constexpr bool has_dashed_keys(const void* /*type*/) { return false; }

}  // namespace handrail
