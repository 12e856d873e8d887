#include "commands/response.hpp"

#include <fmt/core.h>

#include "os/process.hpp"

namespace handrail {

JsonObject envelope(Response& response) {
  JsonObject json{{"version", "1.0"}, {"ok", !response.error}, {"command", response.command}};
  Json& data = response.reply.data;
  JsonArray events;
  for (const Event& event : response.reply.events) {
    JsonObject entry = event.details;
    entry["type"] = event.type;
    entry["text"] = event.text;
    events.push_back(std::move(entry));
  }
  if (!events.empty() && data.is_object()) data.get_object()["events"] = std::move(events);
  if (!response.error || !data.is_null()) json["data"] = std::move(data);
  if (const auto& error = response.error) {
    json["error"] = {{"code", code_name(error->code)}, {"message", error->message}, {"suggestion", error->suggestion}};
  }
  return json;
}

std::string text_of(const Response& response) {
  std::string text = response.reply.text;
  for (const Event& event : response.reply.events) text += (text.empty() ? "! " : "\n! ") + event.text;
  return text;
}

Printout print(Response response, Format format) {
  Printout printout;
  const std::optional<Error>& error = response.error;
  if (error) printout.status = error->code == Code::invalid_args ? 2 : 1;
  printout.out = format == Format::json ? to_json_text(envelope(response)) : text_of(response);
  if (!printout.out.empty() || !error) printout.out += '\n';
  if (error && format == Format::text)
    printout.err = fmt::format("{}: {}\n{}\n", code_name(error->code), error->message, error->suggestion);
  return printout;
}

std::string full_version() { return HANDRAIL_VERSION "+" + os::build_id(); }

}  // namespace handrail
