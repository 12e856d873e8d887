#include "frontends/daemon/wire.hpp"

#include "os/files.hpp"

namespace handrail::daemon {
namespace {

// Leaves what follows the line in `buffer`.
std::optional<Json> receive_line(const os::Stream& stream, std::string& buffer, Deadline deadline) {
  std::size_t end = std::string::npos;
  while (end == std::string::npos) {
    const std::size_t scanned = buffer.size();
    if (scanned > max_request_bytes || stream.read(buffer, deadline) != os::Transfer::done) return std::nullopt;
    end = buffer.find('\n', scanned);
  }
  auto line = parse_json(std::string_view(buffer).substr(0, end));
  buffer.erase(0, end + 1);
  return line;
}

}  // namespace

std::string run_folder() { return os::private_folder("run"); }

bool send_request(const os::Stream& stream, const Request& request, Deadline deadline) {
  JsonObject environment;
  for (const auto& [name, value] : request.environment) environment[name] = value;
  const JsonObject line{{"version", full_version()},
                        {"command", request.command},
                        {"args", request.args},
                        {"session", request.session},
                        {"json", request.format == Format::json},
                        {"folder", request.folder},
                        {"environment", std::move(environment)}};
  return stream.write(to_json_text(line) + "\n", deadline) == os::Transfer::done;
}

std::optional<Letter> receive_request(const os::Stream& stream, Deadline deadline) {
  std::string buffer;
  const std::optional<Json> line = receive_line(stream, buffer, deadline);
  if (!line || !member(*line, "args").is_object() || !member(*line, "environment").is_object()) return std::nullopt;
  Request request{.command = std::string(string_at(*line, "command")),
                  .args = member(*line, "args").get_object(),
                  .session = std::string(string_at(*line, "session")),
                  .format = flag_at(*line, "json") ? Format::json : Format::text,
                  .folder = std::string(string_at(*line, "folder"))};
  for (const auto& entry : member(*line, "environment").get_object())
    request.environment.emplace(entry.key(), string_of(entry.value()));
  return Letter{std::move(request), std::string(string_at(*line, "version"))};
}

void send_answer(const os::Stream& stream, const Answer& answer, Deadline deadline) {
  const auto& [out, err, status] = answer.printout;
  const JsonObject line{{"status", status}, {"err", err}, {"out_bytes", out.size()}, {"retry", answer.retry}};
  stream.write(to_json_text(line) + "\n" + out, deadline);
}

std::optional<Answer> receive_answer(const os::Stream& stream, Deadline deadline) {
  std::string out;
  const std::optional<Json> line = receive_line(stream, out, deadline);
  if (!line || !member(*line, "status").is_number()) return std::nullopt;
  while (std::ssize(out) < int_at(*line, "out_bytes")) {
    if (stream.read(out, deadline) != os::Transfer::done) return std::nullopt;
  }
  return Answer{{std::move(out), std::string(string_at(*line, "err")), int_at(*line, "status")},
                flag_at(*line, "retry")};
}

}  // namespace handrail::daemon
