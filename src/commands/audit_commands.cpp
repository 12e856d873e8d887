// The command that checks a target's accessibility.
#include "commands/areas.hpp"
#include "commands/audit/gate.hpp"
#include "commands/audit/picture.hpp"
#include "engine/audit.hpp"

namespace handrail {
namespace {

Reply run_audit(Context& context) {
  audit::Gate gate(context);
  bind_file(context);
  Session& session = context.session;
  Backend& backend = session.backend();
  const ViewPtr view = session.look({.bounds = true, .identifiers = backend.browsing() == nullptr}, context.deadline);
  const Tree& tree = view->tree;
  const NodeIndex root = context.args.has("root") ? session.resolve(view, context.args.text("root")).index : 0;
  const std::string url(tree[0].url.empty() ? tree[0].name : tree[0].url);
  audit::Report report{
      .title = tree[0].name.empty() ? url : std::string(tree[0].name),
      .findings = audit::findings_in(backend, tree, root, session.refs.source(*view).of_node, context.deadline)};
  gate.sift(report, {url});
  if (gate.wants_picture()) report.picture = audit::marked_picture(backend, tree, report.findings, context.deadline);
  return gate.conclude(std::move(report), {.data = JsonObject{{"title", tree[0].name}, {"url", tree[0].url}}});
}

}  // namespace

std::vector<Command> audit_commands() {
  return {
      {.name = "audit",
       .area = "Screen reader",
       .summary = "Check the target against WCAG 2.2, and say how to fix each finding.",
       .params = audit::with_gate_params({{"root", Type::target, Place::option, "Only this element."}, file_param()},
                                         "--output"),
       .example = "audit --fail-on serious --output report.html",
       .effect = Effect::reads,
       .timeout = Millis(30'000),
       .takes_target = true,
       .run = run_audit},
  };
}

}  // namespace handrail
