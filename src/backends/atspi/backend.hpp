// An application, or one of its windows, as a target.
#pragma once

#include "backends/atspi/display.hpp"

namespace handrail::atspi {

// `window` is an object's path, or empty for the whole application.
std::unique_ptr<Backend> make_backend(std::shared_ptr<Display> display, std::shared_ptr<Application> application,
                                      std::string window);

}  // namespace handrail::atspi
