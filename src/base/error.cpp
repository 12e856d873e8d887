#include "base/error.hpp"

#include <array>

#include "base/text.hpp"

namespace handrail {

std::string_view code_name(Code code) {
  static constexpr auto names = std::to_array<std::string_view>({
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
  });
  static_assert(names.size() == static_cast<std::size_t>(Code::internal) + 1);
  return names[static_cast<std::size_t>(code)];
}

Error as_error(const std::exception& exception) {
  if (const auto* error = dynamic_cast<const Error*>(&exception)) return *error;
  return {Code::internal, printable(exception.what()),
          "This is a fault in handrail. Retry, and report it if it recurs."};
}

}  // namespace handrail
