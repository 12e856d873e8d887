// Reading one page of an exploration.
#pragma once

#include "commands/explore/site_map.hpp"
#include "engine/browsing.hpp"

namespace handrail::explore {

// Loads the address and reads it. Nothing on it is clicked, and a dialog is dismissed.
Visit visit(WebPage& page, const std::string& url, bool audits, Deadline deadline);

}  // namespace handrail::explore
