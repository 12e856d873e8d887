// How a browser is started, whichever protocol then drives it.
#pragma once

#include "engine/browsing.hpp"

namespace handrail::web {

// HANDRAIL_BROWSER_ARGS come last.
std::vector<std::string> chromium_flags(bool headed, bool runs_as_root, const Environment& environment);

// Fails with Code::browser_failed.
void require_display(const Environment& environment);

}  // namespace handrail::web
