#pragma once

#include <string>
#include <string_view>

namespace handrail {

// Stops at the first character that is not base64.
std::string decode_base64(std::string_view text);
std::string encode_base64(std::string_view bytes);

}  // namespace handrail
