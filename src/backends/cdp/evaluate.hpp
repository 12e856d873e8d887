// Runs a caller's script in the page's own world.
#pragma once

#include "backends/cdp/worlds.hpp"

namespace handrail::cdp {

// Awaits a promise. What JSON cannot hold, such as an element, comes back as its description.
// Fails with Code::script_error; a script that outruns the deadline is stopped.
Json evaluate(Browser& browser, const Realm& realm, const std::string& script, Deadline deadline);

}  // namespace handrail::cdp
