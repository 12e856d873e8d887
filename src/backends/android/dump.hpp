// Reading the XML of `uiautomator dump`, of Appium and of the device agent.
#pragma once

#include "backends/android/screen.hpp"

namespace handrail::android {

// Whether a file's text is meant as a dump, be it one that failed, rather than as JSON.
bool is_meant_as_dump(std::string_view text, std::string_view path);

// Takes the first dump in `text`, whatever stands around it. Fails with Code::file_error, whose message starts with
// `subject`, or with Code::limit_exceeded.
Screen parse_dump(std::string_view text, const std::string& subject, int connection = 0);

}  // namespace handrail::android
