// Parameters as JSON Schema, in the few keywords that every model's API takes.
#pragma once

#include "api/command.hpp"

namespace handrail {

// `max_refs` for `max-refs`.
std::string json_name(std::string_view name);
// Without a description.
JsonObject schema_of(const Param& param);
// The structs that the commands' results are made of, by name.
std::map<std::string_view, DataType> result_types();
// Fails with Code::internal: front ends ask only for what the table has.
Param param_of(std::string_view command, std::string_view name);

}  // namespace handrail
