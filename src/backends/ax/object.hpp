// A Core Foundation object that is retained for as long as this holds it, and what can be asked of it.
#pragma once

#include <span>
#include <utility>

#include "os/ax.hpp"

namespace handrail::ax {

using os::ax::Pair;
using os::ax::Ref;
using os::ax::Status;
using os::ax::System;

// It may be null or of any type. Asked for a value that it is not, it gives an empty one.
class Object {
 public:
  Object() = default;
  // Of what a function with Create or Copy in its name has given.
  static Object adopt(const System& system, Ref ref) { return {system, ref}; }
  static Object retain(const System& system, Ref ref) {
    return {system, ref == nullptr ? nullptr : system.CFRetain(ref)};
  }
  static Object of_text(const System& system, std::string_view text);
  static Object of_number(const System& system, double number);
  static Object of_truth(const System& system, bool truth) {
    return retain(system, truth ? system.kCFBooleanTrue : system.kCFBooleanFalse);
  }
  static Object of_list(const System& system, std::span<const Object> items);
  static Object of_names(const System& system, std::span<const char* const> names);

  Object(const Object& other) : system_(other.system_), ref_(other ? system_->CFRetain(other.ref_) : nullptr) {}
  Object(Object&& other) noexcept : system_(other.system_), ref_(std::exchange(other.ref_, nullptr)) {}
  Object& operator=(Object other) noexcept;
  ~Object();

  explicit operator bool() const { return ref_ != nullptr; }
  bool operator==(const Object& other) const { return *this && other && system_->CFEqual(ref_, other.ref_) != 0; }
  Ref ref() const { return ref_; }
  const System& system() const { return *system_; }
  std::size_t hash() const { return system_->CFHash(ref_); }

  bool is_element() const { return is(&System::AXUIElementGetTypeID); }
  bool is_list() const { return is(&System::CFArrayGetTypeID); }
  std::string text() const;
  std::optional<int> text_length() const;
  std::optional<double> number() const;  // Also of a boolean.
  bool is_true() const { return number().value_or(0) != 0; }
  bool is_false() const { return number() == 0.0; }
  std::optional<Pair> pair(os::ax::ValueType type) const;
  std::vector<Object> items() const;
  Object member(std::string_view key) const;  // Only of a dictionary.

  // These are for elements. The first is one round trip, and leaves `values` as long as `names`.
  Status read(const Object& names, std::vector<Object>& values) const;
  Object attribute(const char* name) const;
  bool is_settable(const char* name) const;
  Status set(const char* name, const Object& value) const;
  bool offers(std::string_view action) const;
  Status perform(std::string_view action) const;

 private:
  Object(const System& system, Ref ref) : system_(&system), ref_(ref) {}
  bool is(os::ax::TypeId (*System::*type)()) const { return *this && system_->CFGetTypeID(ref_) == (system_->*type)(); }

  const System* system_ = nullptr;
  Ref ref_ = nullptr;
};

}  // namespace handrail::ax
