#include "commands/flow/junit.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"

namespace handrail::flow {

std::string junit_report(std::string_view suite, const JsonArray& steps) {
  std::string cases;
  double seconds = 0;
  for (const Json& step : steps) {
    seconds += number_at(step, "ms") / 1000;
    cases += fmt::format(R"(    <testcase classname="{}" name="line {}: {}" time="{:.3f}")", as_markup(suite),
                         int_at(step, "line"), as_markup(string_at(step, "step")), number_at(step, "ms") / 1000);
    if (const Json& error = member(step, "error"); error.is_object()) {
      cases += fmt::format(">\n      <failure type=\"{0}\" message=\"{1}\">{1}\n{2}</failure>\n    </testcase>\n",
                           string_at(error, "code"), as_markup(string_at(error, "message")),
                           as_markup(string_at(error, "suggestion")));
    } else {
      cases += string_at(step, "status") == "skipped" ? "><skipped/></testcase>\n" : "/>\n";
    }
  }
  const auto count = [&](std::string_view status) {
    return std::ranges::count(steps, status, [](const Json& step) { return string_at(step, "status"); });
  };
  const std::string totals =
      fmt::format(R"(tests="{}" failures="{}" errors="0" time="{:.3f}")", steps.size(), count("failed"), seconds);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n  <testsuite name=\"{1}\" {0} "
      "skipped=\"{2}\">\n{3}  </testsuite>\n</testsuites>\n",
      totals, as_markup(suite), count("skipped"), cases);
}

}  // namespace handrail::flow
