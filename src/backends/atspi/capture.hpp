// An application's windows as the native layer takes them, and the signs that they have changed.
#pragma once

#include "backends/atspi/element.hpp"

namespace handrail::atspi {

// As the X server has them too. A window that has only just opened may not be there yet.
std::vector<native::Window> list_windows(Display& display, const std::shared_ptr<Application>& application,
                                         bool is_all_x, Deadline deadline);
native::Capture capture(Display& display, const std::shared_ptr<Application>& application, const std::string& window,
                        const CaptureOptions& options, Deadline deadline);
std::unique_ptr<native::Watch> watch(std::shared_ptr<Application> application, bool is_press);

}  // namespace handrail::atspi
