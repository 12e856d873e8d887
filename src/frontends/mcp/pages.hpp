// Clients refuse a reply of more than 25,000 tokens, so a longer one is given a page at a time.
#pragma once

#include <string>

namespace handrail::mcp {

// All of `text` if it fits. Else its first page, which ends by saying how to get the next.
std::string first_page(std::string text);
// Fails with Code::invalid_args if `key` is not one that a recent page gave.
std::string next_page(const std::string& key);

}  // namespace handrail::mcp
