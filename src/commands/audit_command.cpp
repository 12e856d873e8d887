// Checks a target's accessibility.
#include "commands/audit/finding_filter.hpp"
#include "commands/audit/picture.hpp"

namespace handrail {
namespace {

struct AuditResult : audit::Verdict {
  std::string title{};
  std::string url{};
};
HANDRAIL_DATA(AuditResult, (audit::Verdict), title, url)

struct Audit : Args {
  static constexpr Traits traits{.name = "audit",
                                 .summary = "Check the target against WCAG 2.2, and say how to fix each finding.",
                                 .example = "audit --fail-on serious --output report.html",
                                 .effect = Effect::reads,
                                 .targets = any_target,
                                 .tool = Offered::for_testing,
                                 .timeout = Millis(30'000)};
  Target root = option("root", "Only this element.").synonyms({"ref"});
  audit::AuditArgs outcome{*this, "--output"};

  void adjust(Traits& call) const { call.recorded = outcome.fail_on.empty() ? Recorded::never : Recorded::always; }

  Reply<AuditResult> run(Context& context) const {
    audit::FindingFilter gate(context, outcome);
    Session& session = context.session;
    Backend& backend = session.backend();
    const ViewPtr view =
        session.capture_for(root, {.bounds = true, .identifiers = backend.as<WebPage>() == nullptr}, context.deadline);
    const Tree& tree = view->tree;
    const std::string url(tree[0].url.empty() ? tree[0].name : tree[0].url);
    audit::Report report{.title = tree[0].name.empty() ? url : std::string(tree[0].name),
                         .findings = audit::findings_in(backend, tree, session.resolve(view, root).index,
                                                        session.refs.source(*view).of_node, context.deadline)};
    gate.apply_baseline(report, {url}, root.empty());
    if (gate.wants_picture()) report.picture = audit::marked_picture(backend, tree, report.findings, context.deadline);
    return gate.conclude(report, Reply<AuditResult>{.data = {{}, std::string(tree[0].name), std::string(tree[0].url)}});
  }
};

}  // namespace

void audit_command(Table& table) { table.add<Audit>(); }

}  // namespace handrail
