// The tools that verify and wait.

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "frontends/compat/selenium/call.hpp"

namespace handrail::selenium {
namespace {

std::string verdict(Call& call, bool holds, std::string yes, std::string no) {
  call.has_failed = !holds;
  return std::move(holds ? yes : no);
}

// `find` ignores case, and takes descriptions too.
std::ptrdiff_t occurrences(Call& call, const std::string& text) {
  const Json found = call.run("find", {{"text", text}});
  return std::ranges::count_if(array_of(found), [wanted = collapse_space(text)](const Json& match) {
    return std::ranges::any_of(std::array{"name", "text", "value"}, [&](const char* key) {
      return contains(collapse_space(string_at(match, key)), wanted);
    });
  });
}

std::string verify_element_visible(Call& call) {
  const bool holds =
      call.eventually([&] { return call.run("is", {{"ref", call.text("ref")}, {"state", "visible"}}) == Json(true); });
  return verdict(call, holds, "Element " + call.shown("ref") + " is visible",
                 "Element " + call.shown("ref") + " is not visible");
}

std::string verify_text_visible(Call& call) {
  std::ptrdiff_t count = 0;
  const bool holds = call.eventually([&] { return (count = occurrences(call, call.text("text"))) > 0; });
  return verdict(call, holds,
                 fmt::format("Text \"{}\" is visible (found {} visible occurrence(s))", call.shown("text"), count),
                 fmt::format("Text \"{}\" is not visible", call.shown("text")));
}

std::string verify_value(Call& call) {
  const auto get = [&](std::string_view property) {
    return member(call.run("get", {{"ref", call.text("ref")}, {"property", property}}), "value");
  };
  const std::string value(string_of(get("value")));
  const std::string wanted = call.text("expectedValue");
  if (value == secret_mask)
    throw Error(Code::action_not_supported, "A password's value is not given out",
                "input_text has already checked what it typed.");
  bool holds = value == wanted;
  // A list shows its option's label, and the original compares that option's value.
  if (!holds && string_of(get("role")) == "combobox") {
    const Json options = call.run("find", {{"role", "option"}, {"root", call.text("ref")}});
    holds = std::ranges::any_of(array_of(options), [&](const Json& option) {
      return member(option, "value") == Json(wanted) &&
             std::ranges::count(array_at(option, "states"), Json("selected")) != 0;
    });
  }
  return verdict(call, holds,
                 fmt::format("Element {} has expected value {}", call.shown("ref"), quote_brief(wanted, 300)),
                 fmt::format("Value mismatch for {}: expected {}, got {}", call.shown("ref"), quote_brief(wanted, 300),
                             quote_brief(value, 300)));
}

std::string verify_list_visible(Call& call) {
  const std::vector<std::string> items = call.texts("items");
  if (items.empty()) reject("items is empty", "Name at least one text.");
  std::string lines;
  std::size_t found = 0;
  for (const std::string& item : items) {
    const bool is_there = occurrences(call, item) > 0;
    found += is_there ? 1 : 0;
    lines += fmt::format("\n{} {}", is_there ? "[OK]" : "[MISSING]", quote_brief(item));
  }
  return verdict(call, found == items.size(), fmt::format("All {} items verified:", found),
                 fmt::format("Verified {}/{} items:", found, items.size())) +
         lines;
}

bool is_met(Call& call, const std::string& condition, const std::string& value) {
  if (condition.ends_with("_contains")) {
    const Json data = call.run("get", {{"property", condition == "url_contains" ? "url" : "title"}});
    return contains(string_at(data, "value"), value);
  }
  try {
    if (condition == "element_present") return call.run("source", {{"selector", value}}).is_object();
    const Json data = call.run("snapshot", {{"selector", value}, {"depth", 1}});
    return condition == "element_visible" ||
           std::ranges::count(array_at(member(data, "tree"), "states"), Json("disabled")) == 0;
  } catch (const Error& error) {
    if (error.code != Code::element_not_found) throw;
    return false;
  }
}

std::string wait_for(Call& call) {
  const std::string condition = fmt::format("{} \"{}\"", call.text("condition"), call.shown("value"));
  const bool holds = call.eventually([&] { return is_met(call, call.text("condition"), call.text("value")); });
  return verdict(call, holds, "Condition met: " + condition, "Timed out waiting for " + condition);
}

}  // namespace

std::vector<Tool> check_tools() {
  constexpr Effect reads = Effect::reads;
  const Field timeout{"timeout?", "number", "Milliseconds; 10000 by default."};
  return {
      {"verify_element_visible",
       "Fail unless an element is visible.",
       {{"ref", "string"}, timeout},
       reads,
       false,
       verify_element_visible},
      {"verify_text_visible",
       "Fail unless the page shows this text, with its case.",
       {{"text", "string"}, timeout},
       reads,
       false,
       verify_text_visible},
      {"verify_value",
       "Fail unless a field has this value.",
       {{"ref", "string"}, {"expectedValue", "string"}},
       reads,
       false,
       verify_value},
      {"verify_list_visible",
       "Fail unless the page shows all of these texts.",
       {{"items", "[string]"}},
       reads,
       false,
       verify_list_visible},
      {"wait_for",
       "Wait for an element, an address or a title.",
       {{"condition", "element_visible|element_clickable|element_present|url_contains|title_contains"},
        {"value", "string", "A CSS selector, or the text."},
        timeout},
       reads,
       true,
       wait_for},
  };
}

}  // namespace handrail::selenium
