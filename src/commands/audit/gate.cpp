#include "commands/audit/gate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "commands/output_file.hpp"
#include "os/files.hpp"

namespace handrail::audit {
namespace {

std::string format_of(const Args& args) {
  if (args.has("format")) return args.text("format");
  const std::string path = ascii_lower(args.text("report"));
  if (path.ends_with(".sarif") || path.ends_with(".sarif.json")) return "sarif";
  if (path.ends_with(".html") || path.ends_with(".htm")) return "html";
  return path.ends_with(".json") ? "json" : "text";
}

}  // namespace

std::vector<Param> with_gate_params(std::vector<Param> params, std::string_view report_alias) {
  params.insert(
      params.end(),
      {{"format",
        Type::text,
        Place::option,
        "Of the report; by default, what its file's name says.",
        {"text", "json", "sarif", "html"}},
       {"report", Type::path, Place::option, "Write the report to this file.", {}, 0, report_alias, true},
       {"fail-on",
        Type::text,
        Place::option,
        "Fail on a finding this grave, or graver.",
        {"critical", "serious", "moderate", "minor", "any"}},
       {"baseline", Type::path, Place::option, "Leave out the findings that this file has."},
       {.name = "update-baseline",
        .type = Type::flag,
        .help = "Write the findings to that file first.",
        .writes = true},
       {"ignore", Type::texts, Place::option, "Rules to leave out, with commas."},
       {"full", Type::flag, Place::option, "List every finding in text, not only the first ten of each rule."}});
  return params;
}

bool has_gate_param(const Args& args) {
  return std::ranges::any_of(with_gate_params({}), [&](const Param& param) { return args.has(param.name); });
}

Gate::Gate(const Context& context)
    : context_(context), args_(context.args), caller_format_(context.request.format), format_(format_of(context.args)) {
  const Command& command = command_named(context.request.command);
  if (args_.has("report")) require_replaceable(context, args_.text("report"), FileKind::report);
  if (args_.flag("update-baseline") && args_.has("baseline"))
    require_replaceable(context, args_.text("baseline"), FileKind::any);
  if (args_.flag("update-baseline") && !args_.has("baseline"))
    misuse(command, "--update-baseline needs --baseline FILE");
  if (args_.has("report") && args_.text("report") == args_.text("baseline"))
    misuse(command, "The report would replace the baseline");
  std::vector<std::string_view> ids;
  std::ranges::transform(rules(), std::back_inserter(ids), &Rule::id);
  for (const std::string& given : args_.texts("ignore")) {
    for (const std::string_view id : split(given, ',')) {
      if (rule_named(trim(id)) == nullptr)
        misuse(command, "There is no rule " + quote_brief(id),
               fmt::format("{}The rules are {}. ", did_you_mean(id, ids),
                           join(std::vector<std::string>(ids.begin(), ids.end()), ", ")));
      ignored_.emplace(trim(id));
    }
  }
  const std::string path = args_.text("baseline");
  if (!path.empty() && (!args_.flag("update-baseline") || os::exists(path))) baseline_ = Baseline(path);
}

void Gate::sift(Report& report, const std::vector<std::string>& urls) {
  JsonArray& findings = report.findings;
  const auto is_ignored = [&](const Json& finding) { return ignored_.contains(text_at(finding, "rule")); };
  findings.erase(std::remove_if(findings.begin(), findings.end(), is_ignored), findings.end());
  report.has_baseline = args_.has("baseline");
  if (!report.has_baseline) return;
  std::set<std::string> pages;
  for (const std::string& url : urls) pages.insert(page_of(url));
  if (args_.flag("update-baseline")) {
    baseline_.update(findings, pages);
    baseline_.save(args_.text("baseline"));
    note_output(context_, args_.text("baseline"));
    notes_.push_back({"note", "saved the baseline to " + printable(args_.text("baseline"))});
  }
  report.known = baseline_.take_known(findings, pages);
  if (const std::size_t listed = baseline_.count_for(pages);
      listed > report.known.size() && ignored_.empty() && !args_.has("root"))
    notes_.push_back({"note", fmt::format("{} of the baseline no longer found; --update-baseline drops them",
                                          count_of(listed - report.known.size(), "finding"))});
}

std::string Gate::document(const Report& report, const Json& data) const {
  if (format_ == "sarif") return sarif_report(report);
  if (format_ == "html") return html_report(report);
  return format_ == "json" ? to_indented_json(data) : text_report(report, true);
}

Reply Gate::conclude(Report report, Reply reply) const {
  JsonObject& data = reply.data.as_object();
  data["findings"] = report.findings;
  if (report.has_baseline) data["known"] = report.known.size();
  reply.text += (reply.text.empty() ? "" : "\n") + text_report(report, args_.flag("full"));
  // A document on standard output must be all that is there.
  const bool prints_document = format_ != "text" && !args_.has("report");
  if (prints_document && caller_format_ == Format::text) {
    reply.text = document(report, reply.data);
    reply.events.clear();
  } else {
    reply.events.insert(reply.events.end(), notes_.begin(), notes_.end());
    if (prints_document && format_ != "json") data["document"] = document(report, nullptr);
  }
  if (const std::string path = args_.text("report"); !path.empty()) {
    save_output(context_, path, FileKind::report, document(report, reply.data) + "\n");
    data["report"] = path;
    reply.text += "\nsaved the report to " + printable(path);
  }
  const Severity threshold = severity_named(args_.text("fail-on")).value_or(Severity::minor);
  const auto failing = std::ranges::count_if(report.findings, [&](const Json& finding) {
    return severity_named(string_at(finding, "severity")) >= threshold;
  });
  if (!args_.has("fail-on") || failing == 0) return reply;
  throw PartialFailure(
      {Code::check_failed,
       fmt::format("The audit has {} of severity {} or above",
                   count_of(static_cast<std::size_t>(failing), report.has_baseline ? "new finding" : "finding"),
                   severity_name(threshold)),
       "Fix them, or accept them with --baseline FILE --update-baseline."},
      std::move(reply));
}

}  // namespace handrail::audit
