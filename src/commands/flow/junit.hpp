// A replay's results as JUnit XML, which CI servers read.
#pragma once

#include "api/response.hpp"

namespace handrail::flow {

struct StepResult {
  int line = 0;
  std::string step{};
  std::string_view status = "skipped";  // Or "passed", or "failed".
  std::optional<long long> ms{};
  std::optional<ErrorData> error{};
};
HANDRAIL_DATA(StepResult, (), line, step, status, ms, error)

std::string junit_report(std::string_view suite, const std::vector<StepResult>& steps);

}  // namespace handrail::flow
