// The window's size, and pictures of what it shows.
#pragma once

#include "backends/webdriver/tabs.hpp"

namespace handrail::webdriver {

// Returns the size that the page has then: a window can be only so small, or so large.
std::pair<int, int> resize(Remote& remote, Frames& frames, const web::FrameId& top, std::pair<int, int> size,
                           Deadline deadline);

// As web::Driver::screenshot().
std::string picture_of(Remote& remote, Frames& frames, const web::FrameId& top, ScreenshotOptions options,
                       Deadline deadline);

}  // namespace handrail::webdriver
