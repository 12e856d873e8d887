// macOS, over its Accessibility API.
#pragma once

#include "backends/native/platform.hpp"
#include "os/ax.hpp"

namespace handrail::ax {

// `system` must outlive it. Fails with Code::perm_denied.
std::shared_ptr<native::Platform> make_platform(const os::ax::System& system);

}  // namespace handrail::ax
