// Windows, over UI Automation.
#pragma once

#include "backends/native/platform.hpp"
#include "os/uia.hpp"
#include "os/win32.hpp"

namespace handrail::uia {

using Connect = std::function<os::uia::Status(std::shared_ptr<os::uia::Client>&)>;

// Fails with Code::platform_not_supported.
std::shared_ptr<native::Platform> make_platform(std::shared_ptr<os::win32::System> system, const Connect& connect);

}  // namespace handrail::uia
