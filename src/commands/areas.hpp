// The parts of the command table, and what they share.
#pragma once

#include "commands/command.hpp"

namespace handrail {

std::vector<Command> target_commands();
std::vector<Command> look_commands();
std::vector<Command> act_commands();
std::vector<Command> page_commands();
std::vector<Command> scale_commands();
std::vector<Command> desktop_commands();
std::vector<Command> android_commands();
std::vector<Command> reader_commands();
std::vector<Command> audit_commands();
std::vector<Command> content_commands();
std::vector<Command> flow_commands();
std::vector<Command> watch_commands();
std::vector<Command> run_commands();

// The parameters that shape a snapshot, and their reading.
std::vector<Param> with_snapshot_params(std::vector<Param> params);
SnapshotOptions snapshot_options(const Context& context);

// --headed, --profile, --cdp, --browser, --webdriver and --capabilities.
std::vector<Param> with_browser_params(std::vector<Param> params);
BrowserOptions browser_options(const Args& args, const std::string& folder);
// What a new browser for this request would be.
BrowserOptions chosen_browser(const Context& context);
// The session's browser is kept unless the caller asks for one of another kind.
Browsing& ensure_browser(Context& context);

// Binds the session to --app or --window, if the request has one or wants the desktop anyway.
void bind_desktop(const Context& context);
// --device and --file, and the binding to each if the request has it.
Param device_param();
void bind_device(const Context& context);
Param file_param();
void bind_file(Context& context);

// `apps`, in a session whose target is a device.
Reply list_device_apps(Context& context);

Operation start_operation(const Context& context);

// Text from a screen, for a reply. Several lines stay several lines, but each is quoted, so that none can pass for a
// line of a snapshot.
std::string as_lines(std::string_view text);

}  // namespace handrail
