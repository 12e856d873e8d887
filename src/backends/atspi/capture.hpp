// An application's windows as widgets for the native layer, and its change signals.
#pragma once

#include "backends/atspi/element.hpp"

namespace handrail::atspi {

// With the X server's state of each. A window that has only just opened may not be mapped yet.
std::vector<native::Window> list_windows(Display& display, const std::shared_ptr<Application>& application,
                                         bool is_all_x, Deadline deadline);
native::Capture capture(Display& display, const std::shared_ptr<Application>& application, const std::string& window,
                        const CaptureOptions& options, Deadline deadline);
std::unique_ptr<native::Watch> watch(std::shared_ptr<Application> application, bool is_press);

}  // namespace handrail::atspi
