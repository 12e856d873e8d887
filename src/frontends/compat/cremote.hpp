// cremote's daemon actions, translated to commands. docs/cremote.md has their shapes.
#pragma once

#include "frontends/output.hpp"

namespace handrail::cremote {

std::vector<std::string_view> action_names();

// Gives the reply's `data`, or null where it has none. Parameters are strings or JSON values, with hyphens or
// underscores in their names. handrail's own commands are actions too. Throws Error.
Json perform(std::string_view action, const JsonObject& params, const Dispatch& dispatch);

Json status(const Dispatch& dispatch);

}  // namespace handrail::cremote
