#include "api/args.hpp"

#include <cmath>

#include "base/text.hpp"

namespace handrail {

const Json& Declared::value_as(Type type) {
  static const Json missing;
  param_.type = type;
  const Json* const value = source_.values != nullptr ? source_.values->if_contains(param_.name) : nullptr;
  if (source_.params != nullptr) source_.params->push_back(std::move(param_));
  return value != nullptr ? *value : missing;
}

Declared::operator bool() && { return value_as(Type::flag) == Json(true); }

Declared::operator std::optional<int>() && {
  const Json& value = value_as(Type::integer);
  if (value.is_bool()) return fallback_;
  return value.is_null() ? std::nullopt : std::optional(static_cast<int>(number_of(value)));
}

Declared::operator int() && {
  const Json& value = value_as(Type::integer);
  return value.is_null() ? fallback_ : static_cast<int>(number_of(value));
}

Declared::operator std::string() && { return std::string(string_of(value_as(Type::text))); }

Declared::operator std::optional<std::string>() && {
  const Json& value = value_as(Type::text);
  return value.is_null() ? std::nullopt : std::optional<std::string>(string_of(value));
}

Declared::operator Target() && {
  const Json& value = value_as(Type::target);
  return value.is_null() ? Target() : Target(string_of(value));
}

Declared::operator Path() && { return {std::string(string_of(value_as(Type::path)))}; }

Declared::operator std::vector<std::string>() && {
  std::vector<std::string> texts;
  for (const Json& each : array_of(value_as(Type::texts))) texts.emplace_back(string_of(each));
  return texts;
}

Declared::operator std::vector<Target>() && {
  std::vector<Target> targets;
  for (const Json& each : array_of(value_as(Type::targets))) targets.emplace_back(string_of(each));
  return targets;
}

Declared::operator std::vector<Path>() && {
  std::vector<Path> paths;
  for (const Json& each : array_of(value_as(Type::paths))) paths.push_back({std::string(string_of(each))});
  return paths;
}

Declared::operator std::vector<BatchStep>() && {
  std::vector<BatchStep> steps;
  for (const Json& each : array_of(value_as(Type::steps))) {
    const Json& args = member(each, "args");
    steps.push_back({text_at(each, "command"), args.is_object() ? args.get_object() : JsonObject()});
  }
  return steps;
}

std::optional<long long> parse_milliseconds(std::string_view text) {
  if (text.ends_with("ms")) return parse_integer(text.substr(0, text.size() - 2));
  if (!text.ends_with('s')) return parse_integer(text);
  const std::optional<double> seconds = parse_number(text.substr(0, text.size() - 1));
  return seconds && *seconds >= 0 && *seconds <= 1e9 ? std::optional(std::llround(*seconds * 1000)) : std::nullopt;
}

std::vector<std::string> comma_separated(const std::vector<std::string>& list) {
  std::vector<std::string> entries;
  for (const std::string& given : list) {
    for (const std::string_view entry : split(given, ',')) {
      if (!trim(entry).empty()) entries.emplace_back(trim(entry));
    }
  }
  return entries;
}

}  // namespace handrail
