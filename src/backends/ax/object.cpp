#include "backends/ax/object.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::ax {

Object Object::of_text(const System& system, std::string_view text) {
  // It gives null for bytes that are not UTF-8.
  std::string valid;
  while (!text.empty()) append_character(valid, take_character(text));
  return adopt(system, system.CFStringCreateWithBytes(nullptr, reinterpret_cast<const std::uint8_t*>(valid.data()),
                                                      std::ssize(valid), os::ax::utf8_encoding, 0));
}

Object Object::of_number(const System& system, double number) {
  return adopt(system, system.CFNumberCreate(nullptr, os::ax::double_type, &number));
}

Object Object::of_list(const System& system, std::span<const Object> items) {
  std::vector<Ref> refs;
  std::ranges::transform(items, std::back_inserter(refs), &Object::ref);
  return adopt(system, system.CFArrayCreate(nullptr, refs.data(), std::ssize(refs), system.kCFTypeArrayCallBacks));
}

Object Object::of_names(const System& system, std::span<const char* const> names) {
  std::vector<Object> texts;
  for (const char* name : names) texts.push_back(of_text(system, name));
  return of_list(system, texts);
}

Object& Object::operator=(Object other) noexcept {
  std::swap(system_, other.system_);
  std::swap(ref_, other.ref_);
  return *this;
}

Object::~Object() {
  if (ref_ != nullptr) system_->CFRelease(ref_);
}

std::optional<int> Object::text_length() const {
  return is(&System::CFStringGetTypeID) ? std::optional(static_cast<int>(system_->CFStringGetLength(ref_)))
                                        : std::nullopt;
}

std::string Object::text() const {
  const bool is_url = is(&System::CFURLGetTypeID);
  if (!is_url && !is(&System::CFStringGetTypeID)) return "";
  const Ref string = is_url ? system_->CFURLGetString(ref_) : ref_;
  // As UTF-16, since half a surrogate pair would make a conversion to UTF-8 fail whole.
  const os::ax::Index length = system_->CFStringGetLength(string);
  std::u16string units(static_cast<std::size_t>(length) + 1, u'\uFEFF');
  system_->CFStringGetCharacters(string, {0, length}, units.data() + 1);
  return decode_text_file({reinterpret_cast<const char*>(units.data()), 2 * units.size()});
}

std::optional<double> Object::number() const {
  if (is(&System::CFBooleanGetTypeID)) return system_->CFBooleanGetValue(ref_) != 0 ? 1 : 0;
  if (!is(&System::CFNumberGetTypeID)) return std::nullopt;
  double number = 0;
  system_->CFNumberGetValue(ref_, os::ax::double_type, &number);
  return number;
}

std::optional<Pair> Object::pair(os::ax::ValueType type) const {
  Pair pair;
  return is(&System::AXValueGetTypeID) && system_->AXValueGetValue(ref_, type, &pair) != 0 ? std::optional(pair)
                                                                                           : std::nullopt;
}

std::vector<Object> Object::items() const {
  std::vector<Object> items;
  for (os::ax::Index at = 0, count = is_list() ? system_->CFArrayGetCount(ref_) : 0; at < count; ++at)
    items.push_back(retain(*system_, system_->CFArrayGetValueAtIndex(ref_, at)));
  return items;
}

Object Object::member(std::string_view key) const {
  return retain(*system_, system_->CFDictionaryGetValue(ref_, of_text(*system_, key).ref_));
}

// An attribute that fails leaves an error or a null in its place, which reads as empty.
Status Object::read(const Object& names, std::vector<Object>& values) const {
  Ref copied = nullptr;
  const Status result = system_->AXUIElementCopyMultipleAttributeValues(ref_, names.ref_, 0, &copied);
  values = adopt(*system_, copied).items();
  values.resize(static_cast<std::size_t>(system_->CFArrayGetCount(names.ref_)));
  return result;
}

Object Object::attribute(const char* name) const {
  std::vector<Object> values;
  read(of_names(*system_, {&name, 1}), values);
  return std::move(values.front());
}

bool Object::is_settable(const char* name) const {
  os::ax::Boolean is_so = 0;
  return system_->AXUIElementIsAttributeSettable(ref_, of_text(*system_, name).ref_, &is_so) == os::ax::status::ok &&
         is_so != 0;
}

Status Object::set(const char* name, const Object& value) const {
  return system_->AXUIElementSetAttributeValue(ref_, of_text(*system_, name).ref_, value.ref_);
}

bool Object::offers(std::string_view action) const {
  Ref names = nullptr;
  system_->AXUIElementCopyActionNames(ref_, &names);
  return std::ranges::count(adopt(*system_, names).items(), action, &Object::text) != 0;
}

Status Object::perform(std::string_view action) const {
  return system_->AXUIElementPerformAction(ref_, of_text(*system_, action).ref_);
}

}  // namespace handrail::ax
