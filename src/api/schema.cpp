#include "api/schema.hpp"

#include "base/text.hpp"

namespace handrail {

std::string json_name(std::string_view name) { return replaced(name, "-", "_"); }

JsonObject schema_of(const Param& param) {
  if (param.type == Type::flag) return {{"type", "boolean"}};
  if (param.type == Type::integer) return {{"type", "integer"}};
  JsonObject text{{"type", "string"}};
  if (param.type == Type::steps) {
    const JsonObject step{{"command", text}, {"args", JsonObject{{"type", "object"}}}};
    return {{"type", "array"},
            {"items", JsonObject{{"type", "object"}, {"properties", step}, {"required", JsonArray(1, "command")}}}};
  }
  if (param.is_list()) return {{"type", "array"}, {"items", text}};
  if (!param.choices.empty()) text["enum"] = JsonArray(param.choices.begin(), param.choices.end());
  return text;
}

std::map<std::string_view, DataType> result_types() {
  std::map<std::string_view, DataType> named;
  std::vector<DataType> pending{type_of<Event>()};
  for (const Command& command : commands()) {
    if (command.result != nullptr) pending.push_back(command.result());
  }
  while (!pending.empty()) {
    const DataType type = std::move(pending.back());
    pending.pop_back();
    if (type.kind == DataType::Kind::object && !named.emplace(type.name, type).second) continue;
    for (const DataType::Part& part : type.parts) pending.push_back(part.type());
  }
  return named;
}

Param param_of(std::string_view command, std::string_view name) {
  for (Param& param : command_named(command).all_params()) {
    if (param.name == name) return std::move(param);
  }
  throw as_error(std::logic_error(fmt::format("`{}` has no parameter {}", command, name)));
}

}  // namespace handrail
