// Browsers that speak W3C WebDriver: Firefox, started here, or any behind an address.
#pragma once

#include "backends/web/driver.hpp"

namespace handrail::webdriver {

// Whether these options, or HANDRAIL_BROWSER, mean such a browser.
bool is_meant(const BrowserOptions& options, const Environment& environment);
std::unique_ptr<web::Driver> make_driver(BrowserOptions options, const Environment& environment,
                                         const PolicyPtr& policy, Deadline deadline);
GridStatus grid_status(const std::string& url, const Environment& environment, Deadline deadline);
std::vector<Check> diagnose(const Environment& environment);

}  // namespace handrail::webdriver
