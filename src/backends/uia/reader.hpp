// Reads a window with one cache request, and walks the result inside this process.
#pragma once

#include <set>

#include "backends/uia/role_mapping.hpp"

namespace handrail::uia {

// `others` are top-level windows, which their owner's tree has too but which are read by themselves.
std::optional<native::Widget> read_window(os::uia::Client& client, const native::Window& window,
                                          const std::set<std::uint64_t>& others, Deadline deadline);

// The application rejected the call without handling it.
bool is_busy(os::uia::Status result);
[[noreturn]] void report_elevated(std::string_view app);

}  // namespace handrail::uia
