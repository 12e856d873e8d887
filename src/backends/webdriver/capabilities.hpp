// The capabilities of a new session.
#pragma once

#include "engine/browsing.hpp"

namespace handrail::webdriver {

// Where the browser will run.
struct BrowserHost {
  bool is_this_machine = false;
  std::string program{};  // Of a browser that handrail starts itself.
};

// The `capabilities` of New Session. The caller's own win over handrail's, and lists of arguments are joined.
Json capabilities_for(const BrowserOptions& options, const BrowserHost& site, const Environment& environment);

// The values among the caller's capabilities that look like credentials.
std::vector<std::string> secrets_in(const BrowserOptions& options);

bool is_firefox(std::string_view browser);

}  // namespace handrail::webdriver
