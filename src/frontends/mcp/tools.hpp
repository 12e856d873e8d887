// The tools that MCP clients see. Each translates its arguments to commands, and takes their types from the table.
#pragma once

#include "frontends/output.hpp"

namespace handrail::mcp {

struct Tool {
  std::string_view name;
  std::string description;
  JsonObject properties;  // But for `session`, which every tool has.
  std::vector<std::string_view> required{};
  Effect effect = Effect::reads;
  // Throws Error. `session` has been removed from the arguments, and is applied by `dispatch`.
  std::function<CliOutput(const JsonObject& arguments, const Dispatch& dispatch)> call{};
  bool is_structured = false;  // It prints JSON, failures too, which is also sent as structured content.
};

// `read_only` leaves out the actions that such a server would refuse.
std::vector<Tool> core_tools(bool read_only);
std::vector<Tool> testing_tools(bool read_only);
std::vector<Tool> cremote_tools(bool read_only);
std::vector<Tool> automobile_tools(bool read_only);
std::vector<Tool> selenium_tools(bool read_only);

inline JsonObject field(std::string_view type, std::string_view description) {
  return {{"type", type}, {"description", description}};
}

// The tools of the named sets, or of `core` if there are none. Fails with Code::invalid_args.
std::vector<Tool> tools_of(std::vector<std::string> sets, bool read_only);

// An entry of tools/list.
JsonObject describe(const Tool& tool);
// The result of tools/call. Never throws.
JsonObject call(const Tool& tool, JsonObject arguments, const Dispatch& dispatch);

}  // namespace handrail::mcp
