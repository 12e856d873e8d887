#include "frontends/compat/automobile.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::automobile {
namespace {

struct Selector {
  std::string_view argument;
  std::string_view option;  // Of `views`.
  std::string_view label;   // In errors.
  std::string value{};

  std::string wording() const { return fmt::format("{} {}", label, quote(value)); }
};

[[noreturn]] void reject(Code code, const std::string& message, const std::string& suggestion = "") {
  throw Error(code, message, suggestion);
}

// A simulator's is a UUID, and an iPhone's 8 and 16 hex digits, or 40.
bool is_ios_id(std::string_view id) {
  if (id.find_first_not_of("0123456789abcdefABCDEF-") != std::string_view::npos) return false;
  const auto dashes = std::ranges::count(id, '-');
  return (id.size() == 36 && dashes == 4) || (id.size() == 25 && dashes == 1) || (id.size() == 40 && dashes == 0);
}

class Phone {
 public:
  Phone(const JsonObject& arguments, const Dispatch& dispatch) : arguments_(arguments), dispatch_(dispatch) {
    const std::string platform = ascii_lower(string_at(arguments_, "platform"));
    if ((!platform.empty() && platform != "android") || is_ios_id(string_at(arguments_, "deviceId")))
      reject(Code::platform_not_supported,
             "accessibilityFocus is only supported on Android (TalkBack). iOS VoiceOver focus is not yet implemented.");
  }

  Json run(std::string_view command, JsonObject given) const {
    const std::string_view serial = string_at(arguments_, "deviceId");
    given["device"] = serial.empty() ? "any" : serial;
    return data_in(dispatch_({.command = std::string(command), .args = std::move(given), .format = Format::json}));
  }

 private:
  Json arguments_;
  const Dispatch& dispatch_;
};

Json element_of(const Json& view) {
  if (!view.is_object()) return nullptr;
  JsonObject element = view.get_object();
  element["className"] = string_at(view, "class");
  element["packageName"] = string_at(view, "package");
  return element;
}

Json element_of_stop(const Json& stop) {
  Json element = element_of(member(stop, "native"));
  if (element.is_object())
    element.get_object().insert({{"ref", member(stop, "ref")}, {"speech", member(stop, "speech")}});
  return element;
}

Selector selector_in(const Json& arguments) {
  std::vector<Selector> given;
  for (const Json* place : {&arguments, &member(arguments, "selector")}) {
    for (Selector selector : {Selector{"resourceId", "id", "resourceId"}, Selector{"text", "text", "text"},
                              Selector{"contentDesc", "description", "content-desc"}, Selector{"ref", "", ""}}) {
      const Json& value = member(*place, selector.argument);
      if (!value.is_null() && !value.is_string())
        reject(Code::invalid_args, fmt::format("{} must be a string.", selector.argument));
      selector.value = string_of(value);
      const bool repeats = !given.empty() && given[0].argument == selector.argument && given[0].value == selector.value;
      if (!selector.value.empty() && !repeats) given.push_back(std::move(selector));
    }
  }
  if (given.empty())
    reject(Code::invalid_args,
           "accessibilityFocus requires a selector: provide one of resourceId, text, or contentDesc.");
  if (given.size() > 1)
    reject(Code::invalid_args,
           "accessibilityFocus takes exactly one selector: provide only one of resourceId, text, or contentDesc.");
  return given[0];
}

std::string advice_for(const JsonArray& views) {
  constexpr std::size_t max_listed = 8;
  std::vector<std::string> refs;
  for (const Json& view : std::span(views).first(std::min(views.size(), max_listed))) {
    const std::string_view text = string_at(view, "text");
    refs.push_back(fmt::format("{} {}", string_at(view, "ref"),
                               quote_brief(text.empty() ? string_at(view, "content-desc") : text, 40)));
  }
  return fmt::format("Pass a ref instead of a selector, or run `reader set REF`: {}.", join(refs, ", "));
}

std::string ref_for(const Phone& phone, const Selector& selector) {
  const auto views = [&](std::string_view option, std::string_view value) {
    JsonObject filter;
    filter[option] = value;
    return JsonArray(array_of(phone.run("views", std::move(filter))));
  };
  const JsonArray matches = views(selector.option, selector.value);
  const bool is_id = selector.option == "id";
  if (matches.empty()) {
    reject(Code::element_not_found, is_id ? "Element not found with resource-id: " + printable(selector.value)
                                          : "Element not found for selector: " + selector.wording());
  }
  JsonArray named;
  std::ranges::copy_if(matches, std::back_inserter(named),
                       [](const Json& view) { return !string_at(view, "resource-id").empty(); });
  if (named.empty())
    reject(Code::action_not_supported, "Matched element has no resource-id; accessibility focus requires one.",
           advice_for(matches));
  const std::string_view id = string_at(named[0], "resource-id");
  const std::string lead = (is_id ? "" : "Selector ") + selector.wording();
  if (!std::ranges::all_of(named, [&](const Json& view) { return string_at(view, "resource-id") == id; }))
    reject(Code::ambiguous_target,
           fmt::format("{} matches {} elements with different resource-ids.", lead, named.size()), advice_for(named));
  if (const std::size_t sharers = is_id ? named.size() : views("id", id).size(); sharers > 1) {
    reject(Code::ambiguous_target,
           fmt::format("{} resolves to resource-id {}, which is shared by {} elements.", lead, quote(id), sharers),
           advice_for(named));
  }
  return text_at(named[0], "ref");
}

// `work` fills in `result`, which starts as it should be after a failure.
template <class Work>
JsonObject attempt(JsonObject result, bool is_timed, Work work) {
  const auto start = Clock::now();
  try {
    work(result);
  } catch (const Error& error) {
    result["error"] = error.message;
    result["code"] = code_name(error.code);
    if (!error.suggestion.empty()) result["suggestion"] = error.suggestion;
  }
  if (is_timed) result["totalTimeMs"] = std::chrono::duration_cast<Millis>(Clock::now() - start).count();
  return result;
}

}  // namespace

JsonObject accessibility_focus(const JsonObject& arguments, const Dispatch& dispatch) {
  return attempt(JsonObject{{"success", false}}, false, [&](JsonObject& result) {
    const Phone phone(arguments, dispatch);
    const Json given = arguments;
    const Json action = member(given, "action").is_null() ? Json("set") : member(given, "action");
    if (action != Json("set") && action != Json("clear"))
      reject(Code::invalid_args, R"(action must be "set" or "clear".)");
    const Selector selector = selector_in(given);
    const std::string ref = selector.argument == "ref" ? selector.value : ref_for(phone, selector);
    const Json element = element_of_stop(phone.run("reader", {{"action", action}, {"ref", ref}}));
    result["success"] = true;
    if (!element.is_null()) result["focusedElement"] = element;
    result["confirmed"] = true;
  });
}

JsonObject current_focus(const JsonObject& arguments, const Dispatch& dispatch) {
  return attempt(JsonObject{{"focusedElement", nullptr}}, true, [&](JsonObject& result) {
    result["focusedElement"] =
        element_of_stop(Phone(arguments, dispatch).run("reader", JsonObject{{"action", "current"}}));
  });
}

JsonObject traversal_order(const JsonObject& arguments, const Dispatch& dispatch) {
  return attempt({{"elements", JsonArray()}, {"focusedIndex", nullptr}, {"totalCount", 0}}, true,
                 [&](JsonObject& result) {
                   const Json stops = Phone(arguments, dispatch).run("reader", JsonObject{{"action", "order"}});
                   JsonArray elements;
                   for (const Json& stop : array_of(stops)) {
                     if (flag_at(stop, "current")) result["focusedIndex"] = elements.size();
                     elements.push_back(element_of_stop(stop));
                   }
                   result["totalCount"] = elements.size();
                   result["elements"] = std::move(elements);
                 });
}

JsonObject observe(const JsonObject& arguments, const Dispatch& dispatch) {
  return attempt({}, false, [&](JsonObject& result) {
    const Json views = Phone(arguments, dispatch).run("views", {});
    result["updatedAt"] =
        std::chrono::duration_cast<Millis>(std::chrono::system_clock::now().time_since_epoch()).count();
    JsonObject lists{{"clickable", JsonArray()}, {"scrollable", JsonArray()}, {"text", JsonArray()}};
    for (const Json& view : array_of(views)) {
      if (flag_at(view, "focused")) result.emplace("focusedElement", view);
      if (flag_at(view, "accessibility-focused")) {
        result["focusedElement"] = view;
        result["accessibilityFocusedElement"] = view;
      }
      for (auto& list : lists) {
        if (!member(view, list.key()).is_null()) list.value().as_array().push_back(view);
      }
    }
    result["elements"] = std::move(lists);
  });
}

}  // namespace handrail::automobile
