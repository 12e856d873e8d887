// The addresses of an exploration. They are absolute, as a browser gives them.
#pragma once

#include <string>
#include <string_view>

namespace handrail::explore {

// Without credentials, a default port, or a fragment that is only a place on the page.
std::string tidy_url(std::string_view text);
// The same for addresses that differ only in a final slash, or in the order of their query. `text` is tidy.
std::string key_of(std::string_view text);
// What the addresses of the same site begin with: the origin, or a file's folder. Empty if it can have no site.
std::string scope_of(std::string_view text);

bool names_download(std::string_view url);
// These take a link's text, or its address after the host. A change is one that a mere visit may bring about.
bool names_logout(std::string_view words);
bool names_change(std::string_view words);
std::string after_host(std::string_view text);

}  // namespace handrail::explore
