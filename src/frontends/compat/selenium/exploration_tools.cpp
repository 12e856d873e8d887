// The tools that explore sites, and compare what they found.

#include <algorithm>

#include "base/text.hpp"
#include "commands/explore/urls.hpp"
#include "frontends/compat/selenium/call.hpp"

namespace handrail::selenium {
namespace {

constexpr std::size_t max_targets = 10;
constexpr std::size_t max_kept = 100;

using Pages = std::map<std::string, Json>;  // By key.

std::string url_of(const Json& page) { return printable(abbreviate(string_at(page, "url"), 300)); }

std::string absolute(std::string_view base, const std::string& url) {
  if (contains(url, "://")) return url;
  if (url.starts_with('/') && contains(base, "://")) base = base.substr(0, base.find('/', base.find("://") + 3));
  if (base.ends_with('/')) base.remove_suffix(1);
  return fmt::format("{}{}{}", base, url.starts_with('/') ? "" : "/", url);
}

void log_in(Call& auth, const std::string& base, const std::string& url) {
  const auto ref_at = [&](std::string_view name, std::string_view usual) {
    const Json data = auth.run("snapshot", {{"selector", auth.has(name) ? auth.text(name) : std::string(usual)}});
    return member(member(data, "tree"), "ref_id");
  };
  auth.run("open", {{"url", auth.has("loginUrl") ? absolute(base, auth.text("loginUrl")) : url}});
  auth.run("fill", {{"ref", ref_at("usernameSelector",
                                   "form:has([type=password]) input:is([type=text], [type=email], :not([type]))")},
                    {"text", auth.text("username")}});
  const Json password = ref_at("passwordSelector", "input[type=password]");
  auth.run("fill", {{"ref", password}, {"text", auth.text("password")}});
  if (auth.has("submitSelector")) auth.run("click", {{"ref", ref_at("submitSelector", "")}});
  if (!auth.has("submitSelector")) auth.run("press", {{"ref", password}, {"key", "Enter"}});
}

std::string describe_pages(const Pages& pages) {
  std::string text;
  for (const auto& [key, page] : pages) {
    text += fmt::format("\n  {} {} ({} elements, {} forms)", url_of(page), quote_brief(string_at(page, "title")),
                        int_at(page, "controls"), array_at(page, "forms").size());
  }
  return text;
}

void add_pages(Pages& pages, const Json& map) {
  for (const Json& page : array_at(map, "pages")) pages.try_emplace(explore::key_of(string_at(page, "url")), page);
}

// Its session is closed at the end, so that there can be more targets than Grid slots.
std::string explore_target(Call& call, const Json& given, const std::string& id) {
  const Call target(given, call.state, call.dispatch, "");
  const std::string url = absolute(call.text("baseUrl"), target.text("url"));
  const std::string title =
      fmt::format("{} ({})", id, printable(target.has("label") ? target.text("label") : explore::tidy_url(url)));
  Call browser(member(given, "auth"), call.state, call.dispatch, "");
  Json map;
  std::string failure;
  try {
    browser.session = create_session(
        call, id + "-session",
        {call.text("browser"), call.has("tags") ? call.texts("tags") : std::vector<std::string>{"exploration"}});
    if (target.has("auth")) log_in(browser, call.text("baseUrl"), url);
    map = browser.run("explore", {{"urls", url},
                                  {"in-session", true},
                                  {"depth", std::min(target.number("maxDepth", 2), 5)},
                                  {"max-pages", std::min(target.number("maxPages", 20), 50)}});
  } catch (const Error& error) {
    failure = trim(error_text(error));
  }
  if (!browser.session.empty()) destroy_session(call, browser.session);
  if (!failure.empty()) return fmt::format("{}: failed\n{}", title, failure);
  Pages pages;
  add_pages(pages, map);
  std::string text = fmt::format("{}: completed, {}{}", title, count_of(pages.size(), "page"), describe_pages(pages));
  for (const Json& page : array_at(map, "failed")) text += "\n  failed: " + text_at(member(page, "error"), "message");
  const std::scoped_lock lock(call.state.mutex);
  call.state.explorations[id] = std::move(map);
  return text;
}

std::string parallel_explore(Call& call) {
  const JsonArray& targets = array_at(call.arguments, "targets");
  if (targets.empty() || targets.size() > max_targets)
    reject(fmt::format("targets takes 1 to {} entries", max_targets), "Split them up.");
  std::vector<std::string> ids(targets.size());
  for (std::string& id : ids) {
    const std::scoped_lock lock(call.state.mutex);
    id = fmt::format("exp-{}", ++call.state.last_exploration);
    call.state.explorations.erase(fmt::format("exp-{}", call.state.last_exploration - static_cast<int>(max_kept)));
  }
  std::vector<std::string> reports(targets.size());
  in_parallel(targets.size(), [&](std::size_t at) { reports[at] = explore_target(call, targets[at], ids[at]); });
  const std::scoped_lock lock(call.state.mutex);
  const auto completed =
      std::ranges::count_if(ids, [&](const std::string& id) { return call.state.explorations.contains(id); });
  call.has_failed = completed == 0;
  return fmt::format("Parallel exploration complete: {} completed, {} failed\n\n{}", completed,
                     std::ssize(ids) - completed, join(reports, "\n\n"));
}

// Also says how many there were before the duplicates went.
std::pair<Pages, std::size_t> pages_of(Call& call, const std::vector<std::string>& ids) {
  const std::scoped_lock lock(call.state.mutex);
  std::pair<Pages, std::size_t> all;
  for (const std::string& id : ids) {
    const auto found = call.state.explorations.find(id);
    if (found == call.state.explorations.end())
      reject(fmt::format("Exploration {} not found.", quote_brief(id)), "Pass an id that parallel_explore gave.");
    add_pages(all.first, found->second);
    all.second += array_at(found->second, "pages").size();
  }
  return all;
}

std::string exploration_merge(Call& call) {
  const auto [pages, total] = pages_of(call, call.texts("explorationIds"));
  std::size_t forms = 0;
  std::size_t workflows = 0;
  for (const auto& entry : pages) {
    for (const Json& form : array_at(entry.second, "forms")) {
      ++forms;
      workflows += array_at(form, "fields").size() > 1 &&
                           pages.contains(explore::key_of(explore::tidy_url(string_at(form, "action"))))
                       ? 1
                       : 0;
    }
  }
  return fmt::format(
      "Total pages: {}\nUnique pages: {}\nDuplicates removed: {}\nForms: {}\nWorkflows: {}\n\nSite map:{}", total,
      pages.size(), total - pages.size(), forms, workflows, describe_pages(pages));
}

std::string exploration_diff(Call& call) {
  const Pages before = pages_of(call, {call.text("baselineId")}).first;
  const Pages after = pages_of(call, {call.text("currentId")}).first;
  std::vector<std::string> lines;
  for (const auto& [key, page] : after) {
    const auto old = before.find(key);
    if (old == before.end()) {
      lines.push_back("+ " + url_of(page));
    } else if (const int more = int_at(page, "controls") - int_at(old->second, "controls"); more != 0) {
      lines.push_back(fmt::format("~ {} ({:+} elements)", url_of(page), more));
    }
  }
  for (const auto& [key, page] : before) {
    if (!after.contains(key)) lines.push_back("- " + url_of(page));
  }
  return lines.empty() ? "No differences found." : join(lines, "\n");
}

}  // namespace

std::vector<Tool> exploration_tools() {
  const Field auth{"auth?",
                   "object",
                   "A login form to fill in first.",
                   {{"username", "string"},
                    {"password", "string"},
                    {"loginUrl?", "string"},
                    {"usernameSelector?", "string"},
                    {"passwordSelector?", "string"},
                    {"submitSelector?", "string"}}};
  return {
      {"parallel_explore",
       "Follow the links from up to 10 pages at once, and list the pages and forms found.",
       {{"baseUrl", "string"},
        {"targets",
         "[object]",
         "",
         {{"url", "string"},
          {"label?", "string"},
          {"maxDepth?", "number", "2 by default, at most 5."},
          {"maxPages?", "number", "20 by default, at most 50."},
          auth}},
        {"browser?", "string"},
        {"tags?", "[string]"}},
       Effect::browses,
       false,
       parallel_explore},
      {"exploration_merge",
       "Join explorations into one site map.",
       {{"explorationIds", "[string]"}},
       Effect::reads,
       false,
       exploration_merge},
      {"exploration_diff",
       "List the pages that came, went or changed between two explorations.",
       {{"baselineId", "string"}, {"currentId", "string"}},
       Effect::reads,
       false,
       exploration_diff},
  };
}

}  // namespace handrail::selenium
