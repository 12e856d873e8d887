#include "api/browser_choice.hpp"

#include "api/host.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"

namespace handrail {
namespace {

// Options that the call leaves unset come from the server.
BrowserOptions completed(BrowserOptions wanted, const BrowserOptions& usual) {
  if (wanted == BrowserOptions()) return usual;
  if (!wanted.cdp.empty()) return wanted;
  wanted.headed = wanted.headed || usual.headed;
  if (!wanted.webdriver.empty() && wanted.webdriver != usual.webdriver) return wanted;
  for (const auto option : {&BrowserOptions::browser, &BrowserOptions::profile, &BrowserOptions::webdriver,
                            &BrowserOptions::capabilities}) {
    if ((wanted.*option).empty()) wanted.*option = usual.*option;
  }
  return wanted;
}

// They may hold credentials, so no error repeats them.
std::string capabilities_in(const std::string& given, const std::string& folder) {
  constexpr auto advice = R"(Pass a JSON object such as '{"acceptInsecureCerts":true}', or a file that holds one.)";
  const bool is_inline = given.find_first_of("{[\"") != std::string::npos;
  const std::string path = is_inline ? "" : os::absolute_path(given, folder);
  Json all = is_inline ? parse_json(given).value_or(nullptr) : parse_json_file(os::read_file(path), path, advice);
  // People paste whole New Session requests.
  if (member(all, "capabilities").is_object()) all = Json(member(all, "capabilities"));
  const JsonArray choices = array_at(all, "firstMatch");
  if (member(all, "alwaysMatch").is_object() || !choices.empty()) all = Json(member(all, "alwaysMatch"));
  if (all.is_null() && !choices.empty()) all = JsonObject();
  if (!all.is_object() || choices.size() > 1 || (choices.size() == 1 && !choices[0].is_object()))
    throw Error(Code::invalid_args, "--capabilities is not one JSON object", advice);
  if (!choices.empty()) all.get_object().insert(choices[0].get_object().begin(), choices[0].get_object().end());
  return to_json_text(all);
}

bool agrees(const BrowserOptions& wanted, const BrowserOptions& running) {
  const auto fits = [&](auto BrowserOptions::* option) {
    return wanted.*option == BrowserOptions().*option || wanted.*option == running.*option;
  };
  const bool is_usual =
      wanted.browser == "chromium" && running.browser.empty() && running.cdp.empty() && running.webdriver.empty();
  return (is_usual || fits(&BrowserOptions::browser)) && fits(&BrowserOptions::profile) && fits(&BrowserOptions::cdp) &&
         fits(&BrowserOptions::headed) && fits(&BrowserOptions::webdriver) && fits(&BrowserOptions::capabilities);
}

}  // namespace

void BrowserArgs::adjust(Traits& traits) const {
  traits.timeout += time_to_start({.browser = browser, .webdriver = webdriver.value_or("")});
  if (!webdriver && !browser.empty() && browser != "chromium" && browser != "chrome" && browser != "firefox")
    traits.permissions |= run_program;
}

BrowserOptions BrowserArgs::options(const std::string& folder) const {
  BrowserOptions wanted{browser,
                        profile,
                        cdp,
                        headed,
                        webdriver.value_or(""),
                        capabilities ? capabilities_in(*capabilities, folder) : ""};
  if (os::has_folder(wanted.browser)) wanted.browser = os::absolute_path(wanted.browser, folder);
  if (!wanted.cdp.empty() && wanted != BrowserOptions{.cdp = wanted.cdp}) {
    throw Error(Code::invalid_args, "--cdp attaches to a browser that is already set up",
                "Leave out --headed, --profile, --browser, --webdriver and --capabilities.");
  }
  if (webdriver && trim(wanted.webdriver).empty())
    throw Error(Code::invalid_args, "--webdriver is empty",
                "Pass the server's address, such as http://localhost:4444.");
  if (!wanted.webdriver.empty() && (!wanted.profile.empty() || os::has_folder(wanted.browser)))
    throw Error(Code::invalid_args, "A path here means nothing to a browser behind --webdriver",
                "Name its profile or program in --capabilities.");
  if (!wanted.capabilities.empty() && wanted.webdriver.empty() && !contains(wanted.browser, "firefox"))
    throw Error(Code::invalid_args, "--capabilities are for WebDriver", "Add --webdriver URL or --browser firefox.");
  return wanted;
}

BrowserOptions chosen_browser(const Context& context, const BrowserOptions& wanted) {
  const BrowserOptions& last = context.session.last_browser();
  // A Firefox that has crashed, or a Grid's node that has gone, is not replaced by the local Chromium.
  const bool stays = last != BrowserOptions() && last.cdp.empty() && agrees(wanted, last);
  return stays ? last : completed(wanted, context.request.browser);
}

Browsing& ensure_browser(const Context& context, const BrowserOptions& wanted, bool discards) {
  const Request& request = context.request;
  Session& session = context.session;
  const bool is_running = session.has_browser();
  if (is_running && agrees(wanted, session.last_browser())) {
    session.resume_browser();
    session.browsing().set_discarding(discards);
    session.browsing().confine(request.policy, context.deadline);
    return session.browsing();
  }
  // An attached browser keeps running.
  if (is_running && session.last_browser().cdp.empty() && !discards) {
    throw Error(Code::action_failed,
                "This session's browser was started with other options, and its tabs and logins would be lost",
                "Use another --session; or `close` it first, or repeat `open` with --discard.");
  }
  const BrowserOptions chosen = chosen_browser(context, wanted);
  // A profile serves one browser at a time, and a Grid may have no other slot.
  const BrowserOptions& last = session.last_browser();
  if ((!chosen.profile.empty() && last.profile == chosen.profile) ||
      (!chosen.webdriver.empty() && last.webdriver == chosen.webdriver))
    session.bind_browser(nullptr, last);
  session.bind_browser(context.host.backends().browser(chosen, request.environment, request.policy, context.deadline),
                       chosen);
  return session.browsing();
}

}  // namespace handrail
