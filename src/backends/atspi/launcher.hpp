// What `launch` runs.
#pragma once

#include "backends/native/platform.hpp"

namespace handrail::atspi {

// By a program's name or path, or by an application's name or id in the desktop's menu, with its accessibility on.
// Fails with Code::app_not_found or Code::policy_denied.
native::Started launch(const Launching& launching);

}  // namespace handrail::atspi
