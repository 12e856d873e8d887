// Files for a browser that may be on another machine.
#pragma once

#include "backends/webdriver/remote.hpp"

namespace handrail::webdriver {

// Sends the file there if need be, and returns its path as the browser sees it.
std::string hand_over(Remote& remote, const std::string& path, Deadline deadline);

}  // namespace handrail::webdriver
