// The blocks that a reply is made of.
#pragma once

#include "frontends/compat/selenium/call.hpp"

namespace handrail::selenium {

// As the call's `expectation` shapes it: the page's title, address and tree, or what has changed in those.
std::string snapshot_block(Call& call);
// Of these levels, or of all; the last `most`.
std::string console_block(Call& call, const std::vector<std::string>& levels, int most);
std::string network_block(Call& call);

}  // namespace handrail::selenium
