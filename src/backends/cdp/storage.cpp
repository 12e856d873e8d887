// Cookies and web storage, saved and restored so that a login is done once.
#include "backends/cdp/page_calls.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/url.hpp"

namespace handrail::cdp {
namespace {

constexpr std::string_view read_script =
    "({origin, ...Object.fromEntries(['localStorage', 'sessionStorage'].map(kind => [kind,"
    "Array.from({length: self[kind].length}, (_, at) => self[kind].key(at))"
    ".map(name => ({name, value: self[kind].getItem(name)}))]))})";
constexpr std::string_view write_script =
    "(saved => ['localStorage', 'sessionStorage'].forEach(kind =>"
    "saved[kind]?.forEach(({name, value}) => self[kind].setItem(name, value))))";

Json run_isolated(Browser& browser, const Tab& tab, std::string_view script, Deadline deadline) {
  const Json world = browser.call(tab.session, "Page.createIsolatedWorld",
                                  {{"frameId", tab.target}, {"worldName", world_name}}, deadline);
  const Json reply = browser.call(
      tab.session, "Runtime.evaluate",
      {{"expression", script}, {"contextId", int_at(world, "executionContextId")}, {"returnByValue", true}}, deadline);
  if (const Json& thrown = member(member(reply, "exceptionDetails"), "exception"); thrown.is_object()) {
    throw Error(Code::action_failed,
                "The page's storage is closed or full: " + printable(head(string_at(thrown, "description"), 200)),
                "Open a page of that site, then retry.");
  }
  return member(member(reply, "result"), "value");
}

// An origin's storage is reachable only from one of its pages. A helper tab loads a stubbed one, so that no request
// leaves the browser. The current tab is used where possible, since session storage belongs to a tab.
class Visitor : Noncopyable {
 public:
  Visitor(Browser& browser, Deadline deadline)
      : browser_(browser), deadline_(deadline.uncancellable()), current_(browser.tab()) {}

  ~Visitor() {
    if (!spare_) return;
    Connection& connection = browser_.connection();
    stub("");
    if (spare_ != current_) {
      connection.post("", "Target.closeTarget", {{"targetId", spare_->target}});
      connection.await(deadline_, [&] { return spare_->closed; });
    } else {
      connection.post(spare_->session, "Network.setBypassServiceWorker", {{"bypass", false}});
      if (load("about:blank")) connection.post(spare_->session, "Page.resetNavigationHistory");
    }
    const auto held = browser_.lock();
    browser_.targets().is_navigating_by_command = false;
  }

  Json run_at(const std::string& origin, std::string_view script) {
    auto held = browser_.lock();
    const bool is_there = spare_ != current_ && current_->url.starts_with(origin + "/");
    const bool is_blank = current_->url == "about:blank" && current_->load.commits == 0;
    held.unlock();
    if (is_there) return run_isolated(browser_, *current_, script, deadline_);
    if (!spare_) {
      spare_ = is_blank ? current_ : browser_.new_tab(deadline_);
      stub(spare_->session);
      browser_.call(spare_->session, "Network.setBypassServiceWorker", {{"bypass", true}}, deadline_);
    }
    if (!load(origin + "/"))
      throw Error(Code::timeout, fmt::format("The storage of {} could not be reached", printable(origin)),
                  "Retry with a longer --timeout.");
    return run_isolated(browser_, *spare_, script, deadline_);
  }

 private:
  void stub(const std::string& session) {
    const auto held = browser_.lock();
    browser_.targets().request_filter.stub(session);
  }

  bool load(const std::string& url) {
    auto held = browser_.lock();
    const int commits = spare_->load.commits;
    browser_.targets().is_navigating_by_command = true;
    held.unlock();
    browser_.connection().post(spare_->session, "Page.navigate", {{"url", url}});
    return browser_.connection().await(deadline_,
                                       [&] { return spare_->load.commits != commits && !spare_->load.in_progress; });
  }

  Browser& browser_;
  Deadline deadline_;
  TabPtr current_;
  TabPtr spare_;
};

// Only what sets a cookie again: the browser's reply also has its own bookkeeping.
JsonObject portable_cookie(const Json& cookie) {
  JsonObject kept;
  for (const char* key :
       {"name", "value", "domain", "path", "expires", "httpOnly", "secure", "sameSite", "partitionKey"}) {
    if (!member(cookie, key).is_null()) kept[key] = member(cookie, key);
  }
  return kept;
}

}  // namespace

JsonObject export_storage(Browser& browser, Deadline deadline) {
  JsonArray cookies;
  const Json listed = browser.call_directly("", "Storage.getCookies", {}, deadline);
  for (const Json& cookie : array_at(listed, "cookies")) cookies.push_back(portable_cookie(cookie));
  const TabPtr tab = browser.tab();
  auto held = browser.lock();
  auto visited = browser.targets().origins;
  if (const std::optional<Url> url = parse_url(tab->url); url && url->is_http()) visited.insert(url->origin());
  held.unlock();
  JsonArray origins;
  Visitor visitor(browser, deadline);
  for (const std::string& origin : visited) {
    Json stored = visitor.run_at(origin, read_script);
    if (!array_at(stored, "localStorage").empty() || !array_at(stored, "sessionStorage").empty())
      origins.push_back(std::move(stored));
  }
  return {{"cookies", std::move(cookies)}, {"origins", std::move(origins)}};
}

void import_storage(Browser& browser, const Json& storage, Deadline deadline) {
  JsonArray cookies;
  for (const Json& cookie : array_at(storage, "cookies")) {
    JsonObject kept = portable_cookie(cookie);
    if (number_at(cookie, "expires") < 0) kept.erase("expires");
    cookies.push_back(std::move(kept));
  }
  try {
    browser.call_directly("", "Storage.setCookies", {{"cookies", cookies}}, deadline);
  } catch (const Refusal& refusal) {
    const auto is_incomplete = [](const Json& cookie) {
      return !member(cookie, "name").is_string() || !member(cookie, "value").is_string() ||
             string_at(cookie, "domain").empty() ||
             text_at(cookie, "name").find_first_of(";=\n") != std::string::npos ||
             text_at(cookie, "value").find_first_of(";\n") != std::string::npos;
    };
    auto* const bad = std::ranges::find_if(cookies, is_incomplete);
    const std::string which = bad == cookies.end()
                                  ? "A saved cookie"
                                  : fmt::format("The saved cookie {}, number {},", quote_brief(string_at(*bad, "name")),
                                                bad - cookies.begin() + 1);
    throw Error(Code::file_error, which + " is not valid. " + refusal.message,
                "Each needs a name, a value and a domain.");
  }
  Visitor visitor(browser, deadline);
  for (const Json& saved : array_at(storage, "origins")) {
    visitor.run_at(std::string(string_at(saved, "origin")), fmt::format("{}({})", write_script, to_json_text(saved)));
  }
}

}  // namespace handrail::cdp
