// Commands that use many browsers.
#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "commands/address.hpp"
#include "commands/areas.hpp"
#include "commands/audit/gate.hpp"
#include "commands/explore/crawl.hpp"
#include "commands/explore/urls.hpp"
#include "commands/host.hpp"
#include "commands/output_file.hpp"
#include "os/files.hpp"
#include "os/process.hpp"

namespace handrail {
namespace {

constexpr int max_browsers = 32;
constexpr std::size_t max_listed = 20;
constexpr Millis saving_interval{1000};

std::string grid_address(const Context& context) {
  for (const std::string& url : {context.args.text("url"), context.request.browser.webdriver,
                                 os::setting(context.request.environment, "SELENIUM_GRID_URL")}) {
    if (!url.empty()) return url;
  }
  throw Error(Code::invalid_args, "No Grid is named",
              "Pass its address, such as http://localhost:4444, or set SELENIUM_GRID_URL.");
}

Reply grid(Context& context) {
  const GridStatus status =
      context.host.backends().grid(grid_address(context), context.request.environment, context.deadline);
  std::string text = fmt::format("{} is {}", printable(status.address), status.is_ready ? "ready" : "not ready");
  text += status.nodes.empty()
              ? ": " + quote_brief(status.message)
              : fmt::format(": {} of {} in use, {} waiting", status.used(),
                            count_of(static_cast<std::size_t>(status.capacity()), "slot"), status.queued);
  JsonArray nodes;
  for (const GridNode& node : status.nodes) {
    std::vector<std::string> names;
    names.reserve(node.browsers.size());
    for (const auto& entry : node.browsers) names.push_back(printable(entry.first));
    text += fmt::format("\n- node {} is {}: {} of {} in use, for {}", printable(node.address), printable(node.state),
                        node.used, node.capacity, join(names, ", "));
    nodes.push_back({{"address", node.address},
                     {"state", node.state},
                     {"capacity", node.capacity},
                     {"used", node.used},
                     {"browsers", JsonArray(names.begin(), names.end())}});
  }
  return {text, JsonObject{{"address", status.address},
                           {"ready", status.is_ready},
                           {"message", status.message},
                           {"capacity", status.capacity()},
                           {"used", status.used()},
                           {"queued", status.queued},
                           {"nodes", std::move(nodes)}}};
}

// The same call finds the same file, so that --resume needs no path.
std::string usual_map_path(const std::string& session, const std::vector<std::string>& starts) {
  return fmt::format("{}/{:016x}.json", os::private_folder("maps"), hash_of(session + "\n" + join(starts, "\n")));
}

std::string listing(const JsonArray& entries, std::string (*describe)(const Json&)) {
  std::string text;
  for (const Json& entry : std::span(entries).first(std::min(entries.size(), max_listed)))
    text += "\n- " + describe(entry);
  return entries.size() > max_listed ? text + fmt::format("\n({} more)", entries.size() - max_listed) : text;
}

std::string summary_of(const Json& map, const explore::Ending& ending, const std::string& path) {
  std::string text = "read " + count_of(array_at(map, "pages").size(), "page");
  for (const auto& [list, words] : {std::pair("failed", "failed"),
                                    {"skipped", "skipped"},
                                    {"pending", ending.error ? "not reached" : "beyond --max-pages or --depth"}}) {
    if (!array_at(map, list).empty()) text += fmt::format(", {} {}", array_at(map, list).size(), words);
  }
  text += "; the map is in " + printable(path);
  text += listing(array_at(map, "pages"), [](const Json& page) {
    const std::size_t forms = array_at(page, "forms").size();
    return fmt::format("{} {}{}", quote_brief(string_at(page, "title")),
                       printable(abbreviate(string_at(page, "url"), 200)),
                       forms == 0 ? "" : " (" + count_of(forms, "form") + ")");
  });
  return text + listing(array_at(map, "failed"), [](const Json& page) {
           const std::string url = printable(abbreviate(string_at(page, "url"), 200));
           const std::string why = text_at(member(page, "error"), "message");
           return "failed: " + (contains(why, url) ? why : url + ": " + why);
         });
}

std::function<std::shared_ptr<Backend>(Deadline)> browser_source(Context& context, int count) {
  const Request& request = context.request;
  if (context.args.flag("in-session")) {
    if (count > 1) misuse(command_named("explore"), "--in-session has one browser", "Leave out --parallel. ");
    context.session.browsing();
    return [&context](Deadline) {
      if (!context.session.has_browser())
        throw Error(Code::target_gone, "The session's browser has ended", "Run `open URL`.");
      return std::shared_ptr<Backend>(std::shared_ptr<void>(), &context.session.backend());
    };
  }
  const BrowserOptions options = chosen_browser(context);
  if (count > 1 && (!options.profile.empty() || !options.cdp.empty()))
    misuse(command_named("explore"), "A profile, or a browser that is attached to, serves one explorer",
           "Leave out --parallel. ");
  return [&backends = context.host.backends(), &request, options](Deadline deadline) -> std::shared_ptr<Backend> {
    return backends.browser(options, request.environment, request.policy, deadline);
  };
}

void require_audited(const Json& saved, const std::string& path) {
  if (std::ranges::any_of(array_at(saved, "pages"),
                          [](const Json& page) { return !member(page, "findings").is_array(); }))
    throw Error(Code::file_error, printable(path) + " was made without --audit",
                "Leave out --resume, to start afresh.");
}

// Gathers the pages' findings into one list.
Reply with_findings(audit::Gate& gate, Reply reply) {
  audit::Report report{.title = std::string(string_of(array_at(reply.data, "starts").front())), .is_site = true};
  std::vector<std::string> urls;
  for (Json& page : reply.data.at("pages").as_array()) {
    urls.push_back(text_at(page, "url"));
    const JsonArray& findings = array_at(page, "findings");
    report.findings.insert(report.findings.end(), findings.begin(), findings.end());
    page.as_object().erase("findings");
  }
  gate.sift(report, urls);
  return gate.conclude(std::move(report), std::move(reply));
}

Reply run_explore(Context& context) {
  const Args& args = context.args;
  const Request& request = context.request;
  const Command& command = command_named("explore");
  if (!args.has("urls") && !(args.flag("resume") && args.has("path")))
    misuse(command, "`explore` needs a URL, or --resume with --output");
  if (!args.flag("audit") && audit::has_gate_param(args)) misuse(command, "That option is for --audit");
  audit::Gate gate(context);
  explore::Crawl how{.browsers = args.integer("parallel", 1),
                     .page_time = Millis(args.integer("page-timeout", 15'000)),
                     .start_browser = {}};
  how.audits = args.flag("audit");
  if (how.browsers > max_browsers) misuse(command, fmt::format("--parallel is at most {}", max_browsers));
  how.start_browser = browser_source(context, how.browsers);
  std::vector<std::string> starts;
  for (const std::string& given : args.texts("urls")) {
    const std::string url = url_for(given, request.folder, request.policy.get());
    starts.push_back(explore::tidy_url(url));
    if (!explore::credentials_in(url).empty())
      how.credentials[explore::scope_of(starts.back())] = explore::credentials_in(url);
  }
  const std::string path = args.has("path") ? args.text("path") : usual_map_path(request.session, starts);
  if (args.has("path"))
    require_replaceable(context, path, FileKind::map);
  else
    note_output(context, path);
  explore::SiteMap map({args.integer("max-pages", 500), args.integer("depth", 10), args.texts("exclude"),
                        args.flag("in-session") || args.has("profile") || args.has("cdp")});
  if (args.flag("resume") && (os::exists(path) || starts.empty())) {
    const Json saved =
        parse_json_file(os::read_file(path), path, "Pass a map that `explore` wrote, or leave out --resume.");
    map.resume(saved, path);
    if (how.audits) require_audited(saved, path);
  }
  for (const std::string& start : starts) map.start_at(start);

  Deadline next_saving(Millis(0));
  how.on_page = [&](const std::string& url) {
    if (context.caller.on_progress)
      context.caller.on_progress({map.visited(), map.expected(), printable(abbreviate(url, 200))});
    if (!next_saving.passed()) return;
    const auto start = Clock::now();
    save_output(context, path, FileKind::map, to_indented_json(map.to_json()) + "\n");
    // A large map is saved less often.
    next_saving = Deadline(saving_interval + std::chrono::ceil<Millis>(20 * (Clock::now() - start)));
  };
  const explore::Ending ending = explore::crawl(map, how, context.deadline);
  // An earlier map is worth more than an empty one.
  if (ending.error && map.visited() == 0) throw Error(*ending.error);
  Json data = map.to_json();
  save_output(context, path, FileKind::map, to_indented_json(data) + "\n");

  Reply reply{summary_of(data, ending, path)};
  if (ending.browsers_lost > 0)
    reply.events.push_back(
        {"note",
         count_of(static_cast<std::size_t>(ending.browsers_lost), "browser") + " ended on the way; others took over",
         {{"browsers_lost", ending.browsers_lost}}});
  const bool is_empty = array_at(data, "pages").empty() && !array_at(data, "failed").empty();
  const Json first_error = is_empty ? member(array_at(data, "failed")[0], "error") : Json();
  data.get_object().insert({{"path", path}, {"browsers", ending.browsers_used}});
  reply.data = std::move(data);
  if (ending.error)
    throw PartialFailure(
        {ending.error->code, ending.error->message, ending.error->suggestion + " Add --resume to go on from the map."},
        std::move(reply));
  if (is_empty)
    throw PartialFailure({code_named(string_at(first_error, "code")), text_at(first_error, "message"),
                          text_at(first_error, "suggestion")},
                         std::move(reply));
  return how.audits ? with_findings(gate, std::move(reply)) : reply;
}

}  // namespace

std::vector<Command> scale_commands() {
  constexpr std::string_view area = "Many browsers";
  return {
      {.name = "grid",
       .area = area,
       .summary = "Show a Selenium Grid's status, capacity and nodes.",
       .params =
           {{"url", Type::text, Place::optional, "Its address; SELENIUM_GRID_URL by default.", {}, 0, "--webdriver"}},
       .example = "grid http://localhost:4444",
       .effect = Effect::reads,
       .reach = Reach::local,
       .may_launch = true,
       .run = grid},
      {.name = "explore",
       .area = area,
       .summary = "Follow a site's links, and write a map of its pages, forms and landmarks. It submits nothing.",
       .params = with_browser_params(audit::with_gate_params(
           {{"urls", Type::texts, Place::optional,
             "Where to start. It stays within their origins, or a file's folder."},
            {"parallel", Type::integer, Place::option, "How many browsers to use at once; 1 by default.", {}, 1},
            {"max-pages", Type::integer, Place::option, "500 by default.", {}, 1},
            {"depth",
             Type::integer,
             Place::option,
             "How many links away from a start; 10 by default.",
             {},
             0,
             "--max-depth"},
            {"exclude", Type::texts, Place::option, "Leave out addresses that contain this; repeat it for more."},
            {"path",
             Type::path,
             Place::option,
             "Where to save the map; under HANDRAIL_HOME by default.",
             {},
             0,
             "--output"},
            {"resume", Type::flag, Place::option, "Go on from the map that is there, and retry what failed."},
            {"in-session", Type::flag, Place::option, "Use the session's own browser and tab, with its login."},
            {"page-timeout", Type::integer, Place::option, "Milliseconds for each page; 15000 by default.", {}, 1},
            {"audit", Type::flag, Place::option, "Audit each page too. The options up to --full are for this."}})),
       .example = "explore https://example.org --parallel 4 --output map.json",
       .effect = Effect::browses,
       .timeout = Millis(3'600'000),
       .may_launch = true,
       .shows_progress = true,
       .run = run_explore},
  };
}

}  // namespace handrail
