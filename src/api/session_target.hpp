// Binds a session to the target that a call names.
#pragma once

#include "api/context.hpp"

namespace handrail {

// Binds it to --device, --app, --window or --file, and puts its browser in the state that the request presumes.
void prepare_target(const Context& context);

// The desktop that the caller's environment means. Fails with Code::policy_denied.
Desktop& desktop_of(const Context& context);
void bind_desktop(const Context& context, const DesktopTarget& target);

}  // namespace handrail
