#include "commands/response.hpp"

#include <fmt/core.h>

#include "os/process.hpp"

namespace handrail {

JsonObject error_json(const Error& error) {
  return {{"code", code_name(error.code)}, {"message", error.message}, {"suggestion", error.suggestion}};
}

std::string error_text(const Error& error) {
  return fmt::format("{}: {}\n{}\n", code_name(error.code), error.message, error.suggestion);
}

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
  if (response.error) json["error"] = error_json(*response.error);
  return json;
}

std::string text_of(const Response& response) {
  std::string text = response.reply.text;
  for (const Event& event : response.reply.events) text += (text.empty() ? "! " : "\n! ") + event.text;
  return text;
}

Printout print(Response response, Format format) {
  Printout printout{.out = {}, .err = {}, .error = response.error, .images = std::move(response.reply.images)};
  const std::optional<Error>& error = response.error;
  if (error) printout.status = error->code == Code::invalid_args ? 2 : 1;
  printout.out = format == Format::json ? to_json_text(envelope(response)) : text_of(response);
  if (!printout.out.empty() || !error) printout.out += '\n';
  if (error && format == Format::text) printout.err = error_text(*error);
  return printout;
}

Json data_in(const Printout& printout) {
  if (printout.error) throw Error(*printout.error);
  std::optional<Json> parsed = parse_json(printout.out);
  if (!parsed || !parsed->is_object())
    throw Error(Code::limit_exceeded, "The reply nests too deeply to be read", "Ask for less, with a depth or a root.");
  return std::move(parsed->get_object()["data"]);
}

std::string_view release_version() { return HANDRAIL_VERSION; }
std::string full_version() { return HANDRAIL_VERSION "+" + os::build_id(); }

}  // namespace handrail
