// Between UTF-8 and the UTF-16 of Windows. What is invalid becomes U+FFFD.
#pragma once

#include <string>
#include <string_view>

namespace handrail::os {

std::wstring widen(std::string_view text);
std::string narrow(std::wstring_view text);

}  // namespace handrail::os
