// Finds passwords and tokens in URLs.
#pragma once

#include <string_view>
#include <vector>

namespace handrail {

struct UrlSecret {
  std::string_view name;   // The parameter's, or "URL password".
  std::string_view value;  // A view into the text.
};

// In their order: passwords before a host, and the values of parameters that are named like a token or a password.
// Unless it `is_one_url`, `text` may hold other words around its URLs.
std::vector<UrlSecret> secrets_in_urls(std::string_view text, bool is_one_url = false);

}  // namespace handrail
