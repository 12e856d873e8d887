#include "api/response.hpp"

#include <fmt/core.h>

#include "os/process.hpp"

namespace handrail {

ErrorData error_data(const Error& error) {
  return {std::string(code_name(error.code)), error.message, error.suggestion};
}

std::string error_text(const Error& error) {
  return fmt::format("{}: {}\n{}\n", code_name(error.code), error.message, error.suggestion);
}

Envelope envelope(Response& response) {
  std::string data = std::move(response.reply.data.text);
  if (!response.reply.events.empty() && data.starts_with('{')) {
    data.pop_back();
    data += fmt::format(R"({}"events":{}}})", data.size() == 1 ? "" : ",", json_text(response.reply.events).text);
  }
  return {.ok = !response.error,
          .command = response.command,
          .data = {std::move(data)},
          .error = response.error ? std::optional(error_data(*response.error)) : std::nullopt};
}

std::string text_of(const Response& response) {
  std::string text = response.reply.text;
  for (const Event& event : response.reply.events) text += (text.empty() ? "! " : "\n! ") + event.text;
  return text;
}

std::string_view release_version() { return HANDRAIL_VERSION; }
std::string full_version() { return HANDRAIL_VERSION "+" + os::build_id(); }

}  // namespace handrail
