#include "frontends/compat/cremote.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "frontends/compat/cremote_call.hpp"

namespace handrail::cremote {
namespace {

// An action waits for its element until its timeout. A query gives up sooner.
constexpr Millis reading_timeout{1000};

// Gives why the form was not sent, if it was not.
constexpr std::string_view submit_script = R"js((selector => {
  const match = document.querySelector(selector);
  const form = match instanceof HTMLFormElement ? match : (match?.form ?? match?.closest('form'));
  if (!form) return 'it is not in a form';
  const submitter = match.matches('button,input') && match.type === 'submit' ? match : null;
  let sent = false;
  const note = () => (sent = true);
  addEventListener('submit', note, true);
  EventTarget.prototype.addEventListener.call(form, 'submit', note);
  HTMLFormElement.prototype.requestSubmit.call(form, submitter);
  removeEventListener('submit', note, true);
  EventTarget.prototype.removeEventListener.call(form, 'submit', note);
  const invalid = !sent && [...document.querySelectorAll(':invalid')].find(field => field.form === form && field.validationMessage);
  return invalid ? `${invalid.name || invalid.id || invalid.type}: ${invalid.validationMessage}` : '';
}))js";

Json read_nodes(Call& call, const JsonObject& args) {
  call.default_to(usual_timeout);
  Json data = call.run_when_there("axnodes", args, reading_timeout);
  data.as_object().erase("events");
  return data;
}

Json full_tree(Call& call) {
  const long long depth = call.integer("depth").value_or(-1);
  // As in Chrome: -1 is no limit, and 0 acts as 1.
  return read_nodes(call, depth < 0 ? JsonObject() : JsonObject{{"depth", std::clamp(depth, 1LL, 1'000'000LL)}});
}

Json partial_tree(Call& call) {
  return read_nodes(
      call,
      {{"part", "partial"}, {"selector", call.required("selector")}, {"alone", !call.flag("fetch-relatives", true)}});
}

Json query_tree(Call& call) {
  return read_nodes(call, {{"part", "query"},
                           {"selector", call.text("selector")},
                           {"name", call.text("accessible-name")},
                           {"role", call.text("role")}});
}

// Its node in a snapshot, which has its ref.
Json element_of(const Call& call) {
  return member(call.run_when_there("snapshot", {{"selector", call.required("selector")}, {"depth", 1}}), "tree");
}

// handrail reports a failed load as an event, which cremote's reply cannot carry.
void require_arrival(const Json& data) {
  for (const Json& event : array_at(data, "events")) {
    if (string_at(event, "failure").empty()) continue;
    throw Error(Code::navigation_failed, "The action was sent, but led nowhere: " + text_at(event, "failure"),
                "Use load-url to go on.");
  }
}

Json open_tab(Call& call) { return member(call.run("tab", {{"action", "new"}, {"max-refs", 1}}), "id"); }

Json load_url(Call& call) {
  call.run("open", {{"url", call.required("url")}, {"max-refs", 1}});
  return nullptr;
}

Json close_tab(Call& call) {
  call.run("tab", {{"action", "close"}});
  return nullptr;
}

Json wait_navigation(Call& call) {
  require_arrival(call.run("wait", {{"load", true}}));
  return nullptr;
}

Json get_source(Call& call) { return member(call.run("source"), "html"); }

Json get_element(Call& call) {
  return member(call.run_when_there("source", {{"selector", call.required("selector")}}), "html");
}

Json click_element(Call& call) {
  require_arrival(call.run("click", {{"ref", member(element_of(call), "ref_id")}}));
  return nullptr;
}

Json submit_form(Call& call) {
  const std::string selector = call.required("selector");
  call.run_when_there("source", {{"selector", selector}});
  const Json outcome = call.run("eval", {{"script", fmt::format("{}({})", submit_script, quote(selector))}});
  if (const std::string_view why = string_at(outcome, "result"); !why.empty()) {
    throw Error(Code::action_failed, fmt::format("{} was not submitted: {}", quote_brief(selector), quote_brief(why)),
                "Pass a form whose fields are valid.");
  }
  require_arrival(outcome);
  return wait_navigation(call);
}

Json fill_form(Call& call) {
  if (!call.params().contains("value")) call.required("value");
  const std::string value = call.text("value");
  const Json element = element_of(call);
  const Json& ref = member(element, "ref_id");
  const Json abilities = call.run("get", {{"ref", ref}, {"property", "actions"}});
  const auto can = [&](const char* action) {
    return std::ranges::count(array_at(abilities, "value"), Json(action)) != 0;
  };
  if (!can("fill") && (can("check") || can("uncheck"))) {
    call.run(call.flag("value", false) ? "check" : "uncheck", {{"ref", ref}});
  } else if (!can("fill") && can("select") && value.empty()) {
    const std::string option = fmt::format(R"(:is({}) option[value=""])", call.text("selector"));
    call.run("select", {{"ref", member(member(call.run("snapshot", {{"selector", option}}), "tree"), "ref_id")}});
  } else if (!can("fill") && can("select")) {
    call.run("select", {{"ref", ref}, {"options", value}}, true);
  } else {
    call.run("fill", {{"ref", ref}, {"text", value}}, true);
  }
  return nullptr;
}

Json upload_file(Call& call) {
  call.run_when_there("upload", {{"selector", call.required("selector")}, {"files", call.required("file")}});
  return nullptr;
}

Json eval_js(Call& call) {
  const Json result = member(call.run("eval", {{"script", call.required("code")}}), "result");
  return result.is_string() ? result : Json(to_json_text(result));
}

Json screenshot(Call& call) {
  const Json saved = call.run("screenshot", {{"path", call.text("output")}, {"full", call.flag("full-page", false)}});
  return call.text("output").empty() ? member(saved, "path") : Json();
}

Json switch_iframe(Call& call) {
  call.run_when_there("frame", {{"selector", call.required("selector")}});
  return nullptr;
}

Json switch_main(Call& call) {
  call.run("frame");
  return nullptr;
}

struct Action {
  std::string_view name;
  std::vector<std::string_view> params;
  Json (*run)(Call&);
};

const std::vector<Action>& table() {
  static const std::vector<Action> all{
      {"get-accessibility-tree", {"depth"}, full_tree},
      {"get-partial-accessibility-tree", {"selector", "fetch-relatives"}, partial_tree},
      {"query-accessibility-tree", {"selector", "accessible-name", "role"}, query_tree},
      {"open-tab", {}, open_tab},
      {"load-url", {"url"}, load_url},
      {"close-tab", {}, close_tab},
      {"wait-navigation", {}, wait_navigation},
      {"get-source", {}, get_source},
      {"get-element", {"selector"}, get_element},
      {"click-element", {"selector"}, click_element},
      {"submit-form", {"selector"}, submit_form},
      {"fill-form", {"selector", "value"}, fill_form},
      {"upload-file", {"selector", "file"}, upload_file},
      {"eval-js", {"code"}, eval_js},
      {"screenshot", {"output", "full-page"}, screenshot},
      {"switch-iframe", {"selector"}, switch_iframe},
      {"switch-main", {}, switch_main},
  };
  return all;
}

// A filter that was misspelt and ignored would give a wrong answer.
void reject_unknown_params(const Action& action, const Call& call) {
  for (const auto& entry : call.params()) {
    if (entry.value() == Json("") || std::ranges::count(action.params, std::string_view(entry.key())) != 0) continue;
    std::vector<std::string> names(action.params.begin(), action.params.end());
    names.insert(names.end(), {"tab", "timeout", "session"});
    throw Error(Code::invalid_args, fmt::format("{} has no parameter {}", action.name, quote_brief(entry.key())),
                fmt::format("It takes {}.", join(names, ", ")));
  }
}

}  // namespace

std::vector<std::string_view> action_names() {
  std::vector<std::string_view> names;
  std::ranges::transform(table(), std::back_inserter(names), &Action::name);
  return names;
}

Json perform(std::string_view action, const JsonObject& params, const Dispatch& dispatch) {
  const auto own = std::ranges::find(table(), action, &Action::name);
  if (own == table().end() && std::ranges::count(commands(), action, &Command::name) == 0) {
    throw Error(Code::invalid_args, "Unknown action " + quote_brief(action),
                did_you_mean(action, action_names()) + "GET /openapi.json lists them.");
  }
  Call call(action, params, dispatch);
  if (own == table().end()) return call.run(action, call.params(), true);
  reject_unknown_params(*own, call);
  return own->run(call);
}

Json status(const Dispatch& dispatch) {
  const CliOutput listed = dispatch({.command = "tabs", .session = "", .format = Format::json});
  const auto has_no_browser = [](Code code) {
    return code == Code::no_target || code == Code::target_gone || code == Code::action_not_supported;
  };
  JsonArray tabs = listed.error && has_no_browser(listed.error->code) ? JsonArray() : data_in(listed).as_array();
  std::ranges::stable_sort(tabs, {}, [](const Json& tab) { return int_at(tab, "last_use"); });
  JsonObject urls;
  JsonArray history;
  std::string current;
  for (const Json& tab : tabs) {
    urls[string_at(tab, "id")] = member(tab, "url");
    if (int_at(tab, "last_use") != 0) history.push_back(member(tab, "id"));
    if (flag_at(tab, "current")) current = string_at(tab, "id");
  }
  return JsonObject{{"status", "running"},
                    {"tab_count", tabs.size()},
                    {"tabs", std::move(urls)},
                    {"current_tab", current},
                    {"tab_history", std::move(history)}};
}

}  // namespace handrail::cremote
