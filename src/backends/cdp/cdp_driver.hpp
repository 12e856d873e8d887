// Chromium and Chrome, over the DevTools protocol.
#pragma once

#include "backends/web/driver.hpp"

namespace handrail::cdp {

std::unique_ptr<web::Driver> make_driver(const BrowserOptions& options, const Environment& environment,
                                         const PolicyPtr& policy, Deadline deadline);

// Finds a browser, starts it and reads a page with it.
std::vector<Diagnostic> diagnose(const Environment& environment, Deadline deadline);

}  // namespace handrail::cdp
