// A replay's results as JUnit XML, which CI servers read.
#pragma once

#include "base/json.hpp"

namespace handrail::flow {

// `steps` is as in `replay`'s data.
std::string junit_report(std::string_view suite, const JsonArray& steps);

}  // namespace handrail::flow
