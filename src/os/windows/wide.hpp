// Between UTF-8 and the UTF-16 of Windows. What is invalid becomes U+FFFD.
#pragma once

#include <boost/nowide/convert.hpp>
#include <string_view>

namespace handrail::os {

inline std::wstring widen(std::string_view text) { return boost::nowide::widen(text.data(), text.size()); }
inline std::string narrow(std::wstring_view text) { return boost::nowide::narrow(text.data(), text.size()); }

}  // namespace handrail::os
