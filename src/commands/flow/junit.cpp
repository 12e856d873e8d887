#include "commands/flow/junit.hpp"

#include <algorithm>
#include <pugixml.hpp>
#include <sstream>

namespace handrail::flow {

std::string junit_report(std::string_view suite, const std::vector<StepResult>& steps) {
  const auto set = [](pugi::xml_node node, const char* name, const auto& value) {
    node.append_attribute(name) = without_controls(fmt::format("{}", value)).c_str();
  };
  const auto seconds = [](long long ms) { return fmt::format("{:.3f}", static_cast<double>(ms) / 1000); };
  pugi::xml_document document;
  const pugi::xml_node cases = document.append_child("testsuites").append_child("testsuite");
  set(cases, "name", suite);
  long long total = 0;
  for (const StepResult& step : steps) {
    pugi::xml_node each = pugi::xml_node(cases).append_child("testcase");
    total += step.ms.value_or(0);
    set(each, "classname", suite);
    set(each, "name", fmt::format("line {}: {}", step.line, step.step));
    set(each, "time", seconds(step.ms.value_or(0)));
    if (!step.ms) each.append_child("skipped");
    if (!step.error) continue;
    const pugi::xml_node failure = each.append_child("failure");
    set(failure, "type", step.error->code);
    set(failure, "message", step.error->message);
    failure.text() = without_controls(step.error->message + "\n" + step.error->suggestion).c_str();
  }
  for (const pugi::xml_node totals : {cases.parent(), cases}) {
    set(totals, "tests", steps.size());
    set(totals, "failures", std::ranges::count(steps, "failed", &StepResult::status));
    set(totals, "errors", 0);
    set(totals, "time", seconds(total));
  }
  set(cases, "skipped", std::ranges::count(steps, "skipped", &StepResult::status));
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

}  // namespace handrail::flow
