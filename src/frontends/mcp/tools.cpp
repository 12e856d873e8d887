#include "frontends/mcp/tools.hpp"

#include <algorithm>
#include <array>

#include "base/base64.hpp"
#include "base/text.hpp"
#include "frontends/mcp/pages.hpp"

namespace handrail::mcp {
namespace {

struct ToolSet {
  std::string_view name;
  std::vector<Tool> (*tools)(bool read_only);
};

constexpr auto tool_sets = std::to_array<ToolSet>({{"core", core_tools},
                                                   {"testing", testing_tools},
                                                   {"cremote", cremote_tools},
                                                   {"automobile", automobile_tools},
                                                   {"selenium", selenium_tools}});

CliOutput outcome_of(const Tool& tool, JsonObject arguments, const Dispatch& dispatch) {
  try {
    if (const Json* more = arguments.if_contains("more"); more != nullptr && !string_of(*more).empty())
      return {.out = next_page(std::string(string_of(*more))), .err = {}};
    arguments.erase("more");
    const Json session = std::exchange(arguments["session"], nullptr);
    arguments.erase("session");
    if (!session.is_null() && !session.is_string())
      throw Error(Code::invalid_args, "session takes text", "Pass a name, or leave it out.");
    return tool.call(arguments, [&](Request request) {
      request.session = string_of(session);
      request.takes_images = true;
      return dispatch(std::move(request));
    });
  } catch (const std::exception& exception) {
    return {.out = {}, .err = {}, .error = error_for({.names_arguments = true}, exception)};
  }
}

}  // namespace

std::vector<Tool> tools_of(std::vector<std::string> sets, bool read_only) {
  if (sets.empty()) sets.emplace_back("core");
  std::vector<std::string> known;
  std::vector<Tool> tools;
  for (const ToolSet& set : tool_sets) {
    known.emplace_back(set.name);
    if (std::erase(sets, set.name) != 0) std::ranges::move(set.tools(read_only), std::back_inserter(tools));
  }
  if (!sets.empty()) {
    throw Error(Code::invalid_args, "There is no tool set " + quote_brief(sets.front()),
                fmt::format("--tools takes {}.", join(known, ", ")));
  }
  return tools;
}

JsonObject describe(const Tool& tool) {
  JsonObject properties = tool.properties;
  if (!properties.contains("session")) properties["session"] = {{"type", "string"}};
  if (tool.name == "read" || tool.name == "snapshot" || tool.name == "eval") properties["more"] = {{"type", "string"}};
  JsonObject schema{{"type", "object"}, {"properties", std::move(properties)}};
  if (!tool.required.empty()) schema["required"] = JsonArray(tool.required.begin(), tool.required.end());
  JsonObject annotations{{"readOnlyHint", tool.effect == Effect::reads}};
  if (tool.effect != Effect::reads) annotations["destructiveHint"] = tool.effect == Effect::changes;
  return {{"name", tool.name},
          {"description", tool.description},
          {"inputSchema", std::move(schema)},
          {"annotations", std::move(annotations)}};
}

// Text only, unless a tool's contract says otherwise: some clients show the model structured content instead.
JsonObject call(const Tool& tool, JsonObject arguments, const Dispatch& dispatch) {
  const bool goes_on = !string_at(Json(arguments), "more").empty();
  CliOutput output = outcome_of(tool, std::move(arguments), dispatch);
  std::string& text = output.out;
  if (output.error) text += error_text(*output.error);
  if (text.ends_with('\n')) text.pop_back();
  if (!goes_on) text = first_page(std::move(text));
  JsonArray content;
  content.push_back({{"type", "text"}, {"text", text.empty() ? "(empty)" : text}});
  for (const std::string& png : output.images)
    content.push_back({{"type", "image"}, {"data", encode_base64(png)}, {"mimeType", "image/png"}});
  JsonObject result;
  result["content"] = std::move(content);
  if (const auto whole = tool.is_structured && !output.error ? parse_json(text) : std::nullopt)
    result["structuredContent"] = *whole;
  if (output.error || output.status != 0) result["isError"] = true;
  return result;
}

}  // namespace handrail::mcp
