// cremote's three tools.
#include "frontends/compat/cremote.hpp"
#include "frontends/mcp/tools.hpp"

namespace handrail::mcp {
namespace {

Tool tool(Tool made, std::string_view action, std::string_view lead) {
  made.properties["tab"] = field("string", "Tab id or number; the current tab by default.");
  made.properties["timeout"] = field("number", "Seconds; 5 by default.");
  made.call = [=](const JsonObject& arguments, const Dispatch& dispatch) -> CliOutput {
    return {std::string(lead) + "\n" + to_indented_json(cremote::perform(action, arguments, dispatch)), ""};
  };
  return made;
}

}  // namespace

std::vector<Tool> cremote_tools(bool /*read_only*/) {
  return {
      tool({.name = "get_accessibility_tree_cremotemcp",
            .description = "Get a tab's accessibility tree as Chrome's own AXNodes, in a flat list linked by childIds. "
                           "It is large: limit the depth.",
            .properties = {{"depth", field("integer", "Levels below the root; all by default.")}}},
           "get-accessibility-tree", "Accessibility tree:"),
      tool({.name = "get_partial_accessibility_tree_cremotemcp",
            .description = "Get the AXNode of one element, followed by its children, ancestors and siblings.",
            .properties = {{"selector", field("string", "CSS selector of the element.")},
                           {"fetch_relatives", field("boolean", "False gives the element alone; true by default.")}},
            .required = {"selector"}},
           "get-partial-accessibility-tree", "Partial accessibility tree:"),
      tool({.name = "query_accessibility_tree_cremotemcp",
            .description = "Find AXNodes by accessible name and role. Both match whole, with their case.",
            .properties = {{"selector", field("string", "CSS selector of where to search; the page by default.")},
                           {"accessible_name", field("string", "Such as Submit.")},
                           {"role", field("string", "Such as button.")}}},
           "query-accessibility-tree", "Accessibility query results:"),
  };
}

}  // namespace handrail::mcp
