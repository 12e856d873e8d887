// Runs a caller's script in the page's own world.
#include "backends/cdp/page_calls.hpp"

#include "backends/web/driver.hpp"
#include "base/text.hpp"

namespace handrail::cdp {
namespace {

constexpr std::string_view object_group = "handrail-eval";

// A syntax error has no stack, since nothing has run.
bool is_syntax_error(const Json& reply) {
  const Json& thrown = member(reply, "exceptionDetails");
  const std::string_view description = string_at(member(thrown, "exception"), "description");
  return string_at(member(thrown, "exception"), "className") == "SyntaxError" && !contains(description, "\n    at ");
}

// Other tools take a function to call, so that is what people and models write.
bool is_whole_script(const Json& value, std::string_view script) {
  const std::string_view source = string_at(value, "description");
  const std::size_t at = script.find(source);
  const auto is_filler = [](std::string_view text) {
    return text.find_first_not_of("(); \t\r\n") == std::string_view::npos;
  };
  return string_at(value, "type") == "function" && at != std::string_view::npos && is_filler(script.substr(0, at)) &&
         is_filler(script.substr(at + source.size()));
}

Json unless_thrown(const Json& reply) {
  const Json& thrown = member(reply, "exceptionDetails");
  if (!thrown.is_object()) return member(reply, "result");
  const Json& exception = member(thrown, "exception");
  const std::string_view description = string_at(exception, "description");
  const std::string cause = description.empty() ? to_json_text(member(exception, "value"))
                                                : std::string(description.substr(0, description.find("\n    at ")));
  throw Error(Code::script_error, "The script threw " + printable(abbreviate(cause, 500)),
              "Correct the script, then retry.");
}

Json run(Browser& browser, const Realm& realm, const std::string& script, Deadline deadline) {
  const auto call = [&](std::string_view method, JsonObject params) {
    return browser.call(realm.session, method, std::move(params), deadline);
  };
  // As in the console: `await` works at the top, and a name may be declared again.
  const auto attempt = [&](const std::string& expression) {
    JsonObject params{{"expression", expression},
                      {"replMode", true},
                      {"awaitPromise", true},
                      {"userGesture", true},
                      {"objectGroup", object_group}};
    if (realm.context != 0) params["contextId"] = realm.context;
    return call("Runtime.evaluate", std::move(params));
  };
  // Alone, these would be read as a block and as a declaration that lacks its name.
  const std::string bare = replaced(head(trim(script), 40), " ", "");
  const bool needs_brackets =
      (bare.starts_with('{') || bare.starts_with("function(") || bare.starts_with("asyncfunction(")) &&
      trim(script).ends_with('}');
  Json reply = attempt(needs_brackets ? "(" + script + ")" : script);
  if (needs_brackets && is_syntax_error(reply)) reply = attempt(script);
  if (is_syntax_error(reply) && contains(script, "return")) reply = attempt("(async () => {" + script + "\n})()");
  Json value = unless_thrown(reply);
  if (is_whole_script(value, script)) {
    value = unless_thrown(call("Runtime.callFunctionOn", {{"functionDeclaration", "function () { return (0, this)() }"},
                                                          {"objectId", string_at(value, "objectId")},
                                                          {"userGesture", true}}));
  }
  if (string_at(value, "subtype") == "promise") {
    value = unless_thrown(call("Runtime.awaitPromise", {{"promiseObjectId", string_at(value, "objectId")}}));
  }
  const std::string_view object = string_at(value, "objectId");
  if (object.empty())
    return value.as_object().contains("unserializableValue") ? member(value, "unserializableValue")
                                                             : member(value, "value");
  const std::string_view kind = string_at(value, "subtype");
  const bool is_data =
      kind.empty() || kind == "array" || kind == "proxy" || kind == "date" || kind == "map" || kind == "set";
  if (string_at(value, "type") != "object" || !is_data) return member(value, "description");
  const std::string_view as_data =
      kind == "map" || kind == "set" ? "[...this]" : "Array.isArray(this) ? this : this.toJSON?.() ?? this";
  try {
    return member(unless_thrown(call("Runtime.callFunctionOn",
                                     {{"functionDeclaration", fmt::format("function () {{ return {} }}", as_data)},
                                      {"objectId", object},
                                      {"returnByValue", true}})),
                  "value");
  } catch (const Refusal&) {
    throw Error(Code::script_error, "The script ran, but its result is circular or nested too deeply for JSON",
                "Return only the parts that you need.");
  }
}

}  // namespace

Json evaluate(Browser& browser, const Realm& realm, const std::string& script, Deadline deadline) {
  const TabPtr tab = browser.tab();
  try {
    Json result = run(browser, realm, script, deadline);
    browser.connection().post(realm.session, "Runtime.releaseObjectGroup", {{"objectGroup", object_group}});
    return result;
  } catch (const Refusal& refusal) {
    throw Error(Code::script_error, "The script did not finish. " + refusal.message,
                "If it navigates, run `snapshot` to see where it led.");
  } catch (const Error& error) {
    if (error.code != Code::timeout) throw;
    // Sent to an idle page, this would terminate the next script instead.
    if (browser.responds(*tab, Deadline(Millis(300)))) {
      throw Error(Code::timeout, "The script's promise did not settle in time", "Allow more time with --timeout.");
    }
    browser.connection().post(realm.session, "Runtime.terminateExecution");
    throw Error(Code::timeout, "The page did not finish the script in time, and what it was running has been stopped",
                "Allow more time with --timeout, or run `reload`.");
  }
}

}  // namespace handrail::cdp
