// The one list of error codes, and the exception that carries them.
#pragma once

#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <utility>

#include "handrail/export.hpp"

namespace handrail {

// Programs are compiled against these numbers, so a new code goes last.
enum class Code : std::uint8_t {
  invalid_args,
  no_target,
  element_not_found,
  stale_ref,
  ambiguous_target,
  action_failed,
  action_not_supported,
  timeout,
  dialog_open,
  navigation_failed,
  script_error,
  browser_not_found,
  browser_failed,
  target_gone,
  file_error,
  limit_exceeded,
  daemon_error,
  internal,
  policy_denied,
  app_not_found,
  window_not_found,
  perm_denied,
  platform_not_supported,
  device_not_found,
  check_failed,
};

// The name on the wire, such as "STALE_REF".
HANDRAIL_API std::string_view code_name(Code code);

// The code is for programs, the message says what happened, the suggestion says what to do next.
// Text from a screen is escaped in both, so they are safe to print.
struct HANDRAIL_API Error : std::exception {
  Error(Code code, std::string message, std::string suggestion)
      : code(code), message(std::move(message)), suggestion(std::move(suggestion)) {}

  const char* what() const noexcept override { return message.c_str(); }

  Code code;
  std::string message;
  std::string suggestion;
};

}  // namespace handrail
