// Browsers that speak W3C WebDriver: Firefox, started here, or any behind an address.
#pragma once

#include "backends/web/driver.hpp"

namespace handrail::webdriver {

// Whether these options, or HANDRAIL_BROWSER, select a WebDriver browser.
bool is_selected(const BrowserOptions& options, const Environment& environment);
std::unique_ptr<web::Driver> make_driver(BrowserOptions options, const Environment& environment,
                                         const PolicyPtr& policy, Deadline deadline);
GridStatus grid_status(const std::string& url, const Environment& environment, Deadline deadline);
std::vector<Diagnostic> diagnose(const Environment& environment);

}  // namespace handrail::webdriver
