// AutoMobile's tools.
#include "frontends/compat/automobile.hpp"
#include "frontends/mcp/tools.hpp"

namespace handrail::mcp {
namespace {

Tool tool(Tool made, JsonObject (*run)(const JsonObject&, const Dispatch&)) {
  made.properties["platform"] = {{"type", "string"}, {"enum", JsonArray{"android", "ios"}}};
  made.properties["deviceId"] = field("string", "A serial number; the session's device, or the only one, by default.");
  made.is_structured = true;
  made.call = [run](const JsonObject& arguments, const Dispatch& dispatch) -> CliOutput {
    const JsonObject result = run(arguments, dispatch);
    return {to_json_text(result), "", result.contains("error") ? 1 : 0};
  };
  return made;
}

}  // namespace

std::vector<Tool> automobile_tools(bool /*read_only*/) {
  const JsonObject selectors{{"resourceId", field("string", "Such as com.example:id/title, or just title.")},
                             {"text", field("string", "The whole text or content description, in any case.")},
                             {"contentDesc", field("string", "The whole content description, in any case.")}};
  JsonObject properties = selectors;
  properties["action"] = {{"type", "string"}, {"enum", JsonArray{"set", "clear"}}, {"description", "set by default."}};
  properties["selector"] = {{"type", "object"}, {"properties", selectors}};
  properties["ref"] =
      field("string", "Instead of a selector: reaches an element with no resource id, or a shared one.");
  return {
      tool({.name = "accessibilityFocus",
            .description = "Set or clear Android's TalkBack cursor, which is not the input focus. Give exactly one "
                           "selector. Replies with the element that then holds the cursor.",
            .properties = std::move(properties),
            .effect = Effect::browses},
           automobile::accessibility_focus),
      tool({.name = "requestCurrentFocus",
            .description = "Get the element under TalkBack's cursor, or null.",
            .properties = {}},
           automobile::current_focus),
      tool({.name = "requestTraversalOrder",
            .description = "List the elements in the order in which TalkBack stops on them, with the cursor's index.",
            .properties = {}},
           automobile::traversal_order),
      tool({.name = "observe",
            .description =
                "Get an Android screen's focused, clickable, scrollable and text elements, with their resource ids.",
            .properties = {}},
           automobile::observe),
  };
}

}  // namespace handrail::mcp
