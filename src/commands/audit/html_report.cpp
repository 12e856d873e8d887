// One file, with no script and nothing to fetch.

#include "base/text.hpp"
#include "commands/audit/reports.hpp"

namespace handrail::audit {
namespace {

constexpr std::string_view styles = R"(
body { margin: 0; font: 16px/1.5 system-ui, sans-serif; color: #1b1f24; background: #fff; }
main { padding: 1rem 2rem; }
h1 { margin-bottom: 0; font-size: 1.5rem; }
h2 { margin: 1.5rem 0 0; font-size: 1.1rem; }
p { margin: 0.25rem 0; }
li { margin: 0.25rem 0; overflow-wrap: anywhere; }
li::marker { color: #c0006a; font-weight: bold; }
ol { padding-left: 3.5em; font-size: 0.9rem; }
.both { display: flex; flex-wrap: wrap; gap: 2rem; align-items: start; }
.both > div { flex: 2 1 22rem; min-width: 0; }
figure { flex: 3 1 28rem; min-width: 0; position: sticky; top: 1rem; max-height: calc(100vh - 2rem); overflow: auto; margin: 1rem 0; border: 1px solid #8c959f; background: #fff; }
img, svg { display: block; max-width: 100%; height: auto; }
.critical, .serious { color: #b3261e; }
.moderate { color: #8a5a00; }
)";

}  // namespace

std::string html_report(const Report& report) {
  std::string html = fmt::format(R"(<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Audit of {0}</title><style>{1}</style>
<main><h1>Audit of {0}</h1><p>{2}.</p><div class="both"><div>
)",
                                 as_markup(abbreviate(report.title, 200)), styles, headline_of(report));
  int number = 1;
  for (const auto& [rule, findings] : groups_of(report.findings)) {
    html += fmt::format(
        R"(<h2>{0}</h2><p><b class="{1}">{1}</b>, <code>{2}</code>, <a href="{3}">WCAG {4}</a>. {5}</p><ol start="{6}">)",
        as_markup(rule->summary), severity_name(rule->severity), rule->id, help_url(*rule), rule->criterion,
        as_markup(report.findings[findings.front()].fix), number);
    for (const std::size_t at : findings)
      html += fmt::format("\n<li>{}</li>", as_markup(line_of(report.findings[at], report.is_site, false)));
    number += static_cast<int>(findings.size());
    html += "</ol>\n";
  }
  html += "</div>\n";
  if (!report.picture.empty())
    html +=
        fmt::format(R"(<figure tabindex="0" aria-label="The findings, by their numbers">{}</figure>)", report.picture);
  return html + "</div></main></html>";
}

}  // namespace handrail::audit
