// The tools for testing: each is the command of its name, with all its arguments.
#include "api/schema.hpp"
#include "frontends/mcp/arguments.hpp"
#include "frontends/mcp/tools.hpp"

namespace handrail::mcp {

std::vector<Tool> testing_tools(bool read_only) {
  std::vector<Tool> tools;
  for (const Command& command : commands()) {
    if (command.tool != Offered::for_testing) continue;
    Tool& tool = tools.emplace_back(Tool{command.name, std::string(command.summary), {}, {}, command.effect});
    for (const Param& param : command.params) {
      JsonObject schema = schema_of(param);
      schema["description"] = param.help;
      tool.properties[json_name(param.name)] = std::move(schema);
      if (param.place == Place::required) tool.required.push_back(param.name);
      // Clients run a read-only tool without asking.
      if (!read_only && param.writes()) tool.effect = Effect::changes;
    }
    tool.call = [name = command.name](const JsonObject& arguments, const Dispatch& dispatch) {
      return dispatch(request_for(name, arguments));
    };
  }
  return tools;
}

}  // namespace handrail::mcp
