#pragma once

#include <string>

namespace handrail {

struct Policy;

// What people give to `open`, as a URL: a URL, a file as seen from `folder`, or a bare host. Fails with
// Code::invalid_args, with Code::policy_denied, or with Code::navigation_failed for a file that is not there.
std::string url_for(std::string_view given, const std::string& folder, const Policy* policy = nullptr);

}  // namespace handrail
