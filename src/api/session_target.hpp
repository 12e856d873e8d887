// Binds a session to the target that a call names.
#pragma once

#include "api/context.hpp"

namespace handrail {

// Binds it to --device, --app, --window or --file, and puts its browser in the state that the request presumes.
void prepare_target(const Context& context);

// The caller's, or that of the session's private desktop.
Environment desktop_environment(const Context& context);
// Starts a private desktop if that is asked for or there is no display, unless the session has one.
void ensure_desktop(const Context& context, bool is_private);
// The desktop that desktop_environment() means. Fails with Code::policy_denied.
Desktop& desktop_of(const Context& context);
void bind_desktop(const Context& context, const DesktopTarget& target);

}  // namespace handrail
