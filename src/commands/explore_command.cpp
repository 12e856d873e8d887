// Maps a site.
#include <algorithm>

#include "api/address.hpp"
#include "api/browser_choice.hpp"
#include "api/host.hpp"
#include "api/output_file.hpp"
#include "base/url.hpp"
#include "commands/audit/finding_filter.hpp"
#include "commands/explore/crawl.hpp"
#include "commands/explore/urls.hpp"
#include "os/files.hpp"

namespace handrail {
namespace {

constexpr int max_browsers = 32;
constexpr std::size_t max_listed = 20;
constexpr Millis saving_interval{1000};

struct Exploration : explore::MapFile, audit::Verdict {
  std::string path{};
  int browsers = 0;
};
HANDRAIL_DATA(Exploration, (explore::MapFile, audit::Verdict), path, browsers)

// The same call finds the same file, so that --resume needs no path.
std::string usual_map_path(const std::string& session, const std::vector<std::string>& starts) {
  return fmt::format("{}/{:016x}.json", os::private_folder("maps"), hash_of(session + "\n" + join(starts, "\n")));
}

template <class Entry, class Describe>
std::string first_of(const std::vector<Entry>& entries, Describe describe) {
  std::string text;
  for (const Entry& entry : std::span(entries).first(std::min(entries.size(), max_listed)))
    text += "\n- " + describe(entry);
  return entries.size() > max_listed ? text + fmt::format("\n({} more)", entries.size() - max_listed) : text;
}

std::string summary_of(const Exploration& map, bool was_cut_short) {
  std::string text = "read " + count_of(map.pages.size(), "page");
  for (const auto& [list, words] : {std::pair(&map.failed, "failed"),
                                    {&map.skipped, "skipped"},
                                    {&map.pending, was_cut_short ? "not reached" : "beyond --max-pages or --depth"}}) {
    if (!list->empty()) text += fmt::format(", {} {}", list->size(), words);
  }
  text += "; the map is in " + printable(map.path);
  text += first_of(map.pages, [](const explore::MapPage& page) {
    return fmt::format("{} {}{}", quote_brief(page.title), printable(abbreviate(page.url, 200)),
                       page.forms.empty() ? "" : " (" + count_of(page.forms.size(), "form") + ")");
  });
  return text + first_of(map.failed, [](const explore::MapAddress& page) {
           const std::string url = printable(abbreviate(page.url, 200));
           const std::string why = page.error.value_or(ErrorData()).message;
           return "failed: " + (contains(why, url) ? why : url + ": " + why);
         });
}

// Gathers the pages' findings into one list.
Reply<Exploration> with_findings(audit::FindingFilter& gate, Reply<Exploration> reply) {
  audit::Report report{.title = reply.data.starts.front(), .is_site = true};
  std::vector<std::string> urls;
  for (explore::MapPage& page : reply.data.pages) {
    urls.push_back(page.url);
    std::ranges::move(std::exchange(page.findings, std::nullopt).value_or(audit::Findings()),
                      std::back_inserter(report.findings));
  }
  gate.apply_baseline(report, urls);
  return gate.conclude(report, std::move(reply));
}

struct Explore : Args {
  static constexpr Traits traits{
      .name = "explore",
      .summary = "Follow a site's links, and write a map of its pages, forms and landmarks. It submits nothing.",
      .example = "explore https://example.org --parallel 4 --output map.json",
      .effect = Effect::browses,
      .timeout = Millis(3'600'000),
      .recorded = Recorded::never,
      .may_launch = true,
      .shows_progress = true};
  std::vector<std::string> urls =
      positional("urls", "Where to start. It stays within their origins, or a file's folder.").with(is_address);
  int parallel = option("parallel", "How many browsers to use at once; 1 by default.").at_least(1).otherwise(1);
  int max_pages = option("max-pages", "500 by default.").at_least(1).otherwise(500);
  int depth = option("depth", "How many links away from a start; 10 by default.").alias("--max-depth").otherwise(10);
  std::vector<std::string> exclude = option("exclude", "Leave out addresses that contain this; repeat it for more.");
  Path path =
      option("path", "Where to save the map; under HANDRAIL_HOME by default.").alias("--output").needs(write_files);
  bool resume = option("resume", "Go on from the map that is there, and retry what failed.");
  bool in_session = option("in-session", "Use the session's own browser and tab, with its login.");
  int page_timeout = option("page-timeout", "Milliseconds for each page; 15000 by default.")
                         .at_least(1)
                         .otherwise(15'000)
                         .with(is_time);
  bool audits = option("audit", "Audit each page too. The options up to --full are for this.");
  audit::AuditArgs outcome{*this};
  BrowserArgs choice{*this};

  void adjust(Traits& call) const { choice.adjust(call); }

  std::function<std::shared_ptr<WebPage>(Deadline)> browser_source(Context& context) const {
    const Request& request = context.request;
    if (in_session) {
      if (parallel > 1) context.reject("--in-session has one browser", "Leave out --parallel. ");
      context.session.browsing();
      return [&context](Deadline) {
        if (!context.session.has_browser())
          throw Error(Code::target_gone, "The session's browser has ended", "Run `open URL`.");
        return std::shared_ptr<WebPage>(std::shared_ptr<void>(), context.session.as<WebPage>());
      };
    }
    const BrowserOptions options = chosen_browser(context, choice.options(request.folder));
    if (parallel > 1 && (!options.profile.empty() || !options.cdp.empty()))
      context.reject("A profile, or a browser that is attached to, serves one explorer", "Leave out --parallel. ");
    return [&backends = context.host.backends(), &request, options](Deadline deadline) -> std::shared_ptr<WebPage> {
      return backends.browser(options, request.environment, request.policy, deadline);
    };
  }

  void resume_from(const std::string& file, explore::SiteMap& map) const {
    const auto saved = from_json<explore::MapFile>(
        parse_json_file(os::read_file(file), file, "Pass a map that `explore` wrote, or leave out --resume."));
    map.resume(saved, file);
    if (audits && std::ranges::any_of(saved.pages, [](const explore::MapPage& page) { return !page.findings; }))
      throw Error(Code::file_error, printable(file) + " was made without --audit",
                  "Leave out --resume, to start afresh.");
  }

  Reply<Exploration> run(Context& context) const {
    const Request& request = context.request;
    if (urls.empty() && (!resume || path.empty())) context.reject("`explore` needs a URL, or --resume with --output");
    const auto is_given = [&](const Param& param) { return context.call.values.contains(param.name); };
    if (!audits && std::ranges::any_of(params_in<audit::AuditArgs>(), is_given))
      context.reject("That option is for --audit");
    audit::FindingFilter gate(context, outcome);
    if (parallel > max_browsers) context.reject(fmt::format("--parallel is at most {}", max_browsers));
    explore::Crawl how{.browsers = parallel,
                       .page_time = Millis(page_timeout),
                       .start_browser = browser_source(context),
                       .audits = audits};
    std::vector<std::string> starts;
    for (const std::string& given : urls) {
      const std::string url = url_for(given, request.folder, request.policy.get());
      starts.push_back(explore::tidy_url(url));
      if (const std::optional<Url> parts = parse_url(url); parts && !parts->userinfo.empty())
        how.credentials[explore::scope_of(starts.back())] = parts->userinfo;
    }
    const std::string file = path.empty() ? usual_map_path(request.session, starts) : std::string(path);
    path.empty() ? note_output(context, file) : require_replaceable(context, file, FileKind::map);
    explore::SiteMap map({max_pages, depth, exclude, in_session || !choice.profile.empty() || !choice.cdp.empty()});
    if (resume && (os::exists(file) || starts.empty())) resume_from(file, map);
    for (const std::string& start : starts) map.start_at(start);

    const auto save = [&] { save_output(context, file, FileKind::map, indented_json(map.file()) + "\n"); };
    Deadline next_saving(Millis(0));
    how.on_page = [&](const std::string& url) {
      context.report({map.visited(), map.expected(), printable(abbreviate(url, 200))});
      if (!next_saving.passed()) return;
      const auto start = Clock::now();
      save();
      // A large map is saved less often.
      next_saving = Deadline(saving_interval + std::chrono::ceil<Millis>(20 * (Clock::now() - start)));
    };
    const explore::Ending ending = explore::crawl(map, how, context.deadline);
    // An earlier map is worth more than an empty one.
    if (ending.error && map.visited() == 0) throw Error(*ending.error);
    save();

    Reply<Exploration> reply{.data = {map.file(), {}, file, ending.browsers_used}};
    reply.text = summary_of(reply.data, ending.error.has_value());
    if (const int lost = ending.browsers_lost; lost > 0)
      reply.events.push_back(
          {.type = "note",
           .text = count_of(static_cast<std::size_t>(lost), "browser") + " ended on the way; others took over",
           .browsers_lost = lost});
    if (const auto& error = ending.error)
      throw PartialFailure({error->code, error->message, error->suggestion + " Add --resume to go on from the map."},
                           reply);
    if (reply.data.pages.empty() && !reply.data.failed.empty())
      throw PartialFailure(reply.data.failed[0].error.value_or(ErrorData()).error(), reply);
    return audits ? with_findings(gate, std::move(reply)) : reply;
  }
};

}  // namespace

void explore_command(Table& table) { table.add<Explore>(); }

}  // namespace handrail
