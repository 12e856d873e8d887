#include "os/system_name.hpp"

std::string_view handrail::os::system_name() { return "macos"; }
