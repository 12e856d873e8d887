// Cookies and web storage, saved and restored so that a login is done once.
#pragma once

#include "backends/cdp/browser.hpp"

namespace handrail::cdp {

JsonObject export_storage(Browser& browser, Deadline deadline);
void import_storage(Browser& browser, const Json& storage, Deadline deadline);

}  // namespace handrail::cdp
