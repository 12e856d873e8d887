#include "base/error.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace handrail {
namespace {

constexpr auto names = std::to_array<std::string_view>({
    "INVALID_ARGS",
    "NO_TARGET",
    "ELEMENT_NOT_FOUND",
    "STALE_REF",
    "AMBIGUOUS_TARGET",
    "ACTION_FAILED",
    "ACTION_NOT_SUPPORTED",
    "TIMEOUT",
    "DIALOG_OPEN",
    "NAVIGATION_FAILED",
    "SCRIPT_ERROR",
    "BROWSER_NOT_FOUND",
    "BROWSER_FAILED",
    "TARGET_GONE",
    "FILE_ERROR",
    "LIMIT_EXCEEDED",
    "DAEMON_ERROR",
    "INTERNAL",
    "POLICY_DENIED",
    "APP_NOT_FOUND",
    "WINDOW_NOT_FOUND",
    "PERM_DENIED",
    "PLATFORM_NOT_SUPPORTED",
    "DEVICE_NOT_FOUND",
    "CHECK_FAILED",
});
static_assert(names.size() == static_cast<std::size_t>(Code::check_failed) + 1);

}  // namespace

std::string_view code_name(Code code) { return names[static_cast<std::size_t>(code)]; }

Code code_named(std::string_view name) {
  const auto* const found = std::ranges::find(names, name);
  return found == names.end() ? Code::internal : static_cast<Code>(found - names.begin());
}

Error as_error(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  return {Code::internal, printable(exception.what()),
          "This is a fault in handrail. Retry, and report it if it recurs."};
}

}  // namespace handrail
