#include "frontends/daemon/wire.hpp"

#include "os/files.hpp"
#include "policy/policy.hpp"

namespace handrail::daemon {
namespace {

constexpr Millis heartbeat{250};

// Leaves what follows the line in `buffer`.
std::optional<Json> receive_line(const os::Stream& stream, std::string& buffer, Deadline deadline) {
  std::size_t end = buffer.find('\n');
  while (end == std::string::npos) {
    const std::size_t scanned = buffer.size();
    if (scanned > max_request_bytes || stream.read(buffer, deadline) != os::Transfer::done) return std::nullopt;
    end = buffer.find('\n', scanned);
  }
  auto line = parse_json(std::string_view(buffer).substr(0, end));
  buffer.erase(0, end + 1);
  return line;
}

std::optional<std::string> receive_bytes(const os::Stream& stream, std::string& buffer, const Json& count,
                                         Deadline deadline) {
  const auto size = static_cast<std::size_t>(number_of(count));
  while (buffer.size() < size) {
    if (stream.read(buffer, deadline) != os::Transfer::done) return std::nullopt;
  }
  std::string bytes = std::exchange(buffer, buffer.substr(size));
  bytes.resize(size);
  return bytes;
}

Json policy_json(const PolicyPtr& policy) {
  if (!policy) return nullptr;
  JsonArray hosts;
  for (const HostPattern& host : policy->hosts) hosts.emplace_back(host.text());
  return JsonObject{{"folders", JsonArray(policy->folders.begin(), policy->folders.end())},
                    {"hosts", std::move(hosts)},
                    {"read_only", policy->read_only},
                    {"allows_desktop", policy->allows_desktop},
                    {"allows_android", policy->allows_android},
                    {"server", policy->server},
                    {"own_session", policy->own_session}};
}

PolicyPtr policy_from(const Json& json) {
  if (json.is_null()) return nullptr;
  auto policy = std::make_shared<Policy>();
  for (const Json& folder : array_at(json, "folders")) policy->folders.emplace_back(string_of(folder));
  for (const Json& host : array_at(json, "hosts")) policy->hosts.emplace_back(string_of(host));
  policy->read_only = flag_at(json, "read_only");
  policy->allows_desktop = flag_at(json, "allows_desktop");
  policy->allows_android = flag_at(json, "allows_android");
  policy->server = string_at(json, "server");
  policy->own_session = string_at(json, "own_session");
  return policy;
}

std::optional<Answer> finish_answer(const os::Stream& stream, std::string& buffer, const Json& line,
                                    Deadline deadline) {
  std::optional<std::string> out = receive_bytes(stream, buffer, member(line, "out_bytes"), deadline);
  if (!out) return std::nullopt;
  Answer answer{{std::move(*out), text_at(line, "err"), int_at(line, "status")}, flag_at(line, "retry")};
  if (const Json& error = member(line, "error"); error.is_object())
    answer.printout.error.emplace(code_named(string_at(error, "code")), text_at(error, "message"),
                                  text_at(error, "suggestion"));
  for (const Json& size : array_at(line, "image_bytes")) {
    std::optional<std::string> image = receive_bytes(stream, buffer, size, deadline);
    if (!image) return std::nullopt;
    answer.printout.images.push_back(std::move(*image));
  }
  return answer;
}

}  // namespace

std::string run_folder() { return os::private_folder("run"); }

bool send_request(const os::Stream& stream, const Request& request, std::string_view version, Deadline deadline) {
  JsonObject environment;
  for (const auto& [name, value] : request.environment) environment[name] = value;
  const auto& [browser, profile, cdp, headed, webdriver, capabilities] = request.browser;
  const JsonObject line{{"version", version},
                        {"command", request.command},
                        {"args", request.args},
                        {"session", request.session},
                        {"json", request.format == Format::json},
                        {"folder", request.folder},
                        {"environment", std::move(environment)},
                        {"tab", request.tab},
                        {"browser",
                         {{"browser", browser},
                          {"profile", profile},
                          {"cdp", cdp},
                          {"headed", headed},
                          {"webdriver", webdriver},
                          {"capabilities", capabilities}}},
                        {"policy", policy_json(request.policy)},
                        {"desktop", request.wants_desktop},
                        {"images", request.takes_images}};
  return stream.write(to_json_text(line) + "\n", deadline) == os::Transfer::done;
}

std::optional<Letter> receive_request(const os::Stream& stream, Deadline deadline) {
  std::string buffer;
  const std::optional<Json> line = receive_line(stream, buffer, deadline);
  if (!line || !member(*line, "args").is_object() || !member(*line, "environment").is_object()) return std::nullopt;
  const Json& browser = member(*line, "browser");
  Request request{
      .command = text_at(*line, "command"),
      .args = member(*line, "args").get_object(),
      .session = text_at(*line, "session"),
      .format = flag_at(*line, "json") ? Format::json : Format::text,
      .folder = text_at(*line, "folder"),
      .tab = text_at(*line, "tab"),
      .browser = {text_at(browser, "browser"), text_at(browser, "profile"), text_at(browser, "cdp"),
                  flag_at(browser, "headed"), text_at(browser, "webdriver"), text_at(browser, "capabilities")},
      .wants_desktop = flag_at(*line, "desktop"),
      .takes_images = flag_at(*line, "images")};
  try {
    request.policy = policy_from(member(*line, "policy"));
  } catch (const Error&) {
    return std::nullopt;
  }
  for (const auto& entry : member(*line, "environment").get_object())
    request.environment.emplace(entry.key(), string_of(entry.value()));
  return Letter{std::move(request), text_at(*line, "version")};
}

void send_progress(const os::Stream& stream, const Progress& progress, Deadline deadline) {
  const JsonObject line{{"done", progress.steps_done}, {"steps", progress.steps}, {"step", progress.last_step}};
  stream.write(to_json_text(line) + "\n", deadline);
}

void send_answer(const os::Stream& stream, const Answer& answer, Deadline deadline) {
  const auto& [out, err, status, error, images] = answer.printout;
  JsonObject line{{"status", status}, {"err", err}, {"out_bytes", out.size()}, {"retry", answer.retry}};
  if (error) line["error"] = error_json(*error);
  JsonArray& sizes = line["image_bytes"].emplace_array();
  for (const std::string& image : images) sizes.emplace_back(image.size());
  stream.write(to_json_text(line) + "\n" + out, deadline);
  for (const std::string& image : images) stream.write(image, deadline);
}

std::optional<Answer> receive_answer(const os::Stream& stream, const Caller& caller, Deadline deadline) {
  std::string buffer;
  for (Progress progress; !deadline.passed();) {
    if (!buffer.empty() || stream.await_input(deadline.within(heartbeat))) {
      const std::optional<Json> line = receive_line(stream, buffer, deadline);
      if (!line) break;
      if (member(*line, "status").is_number()) return finish_answer(stream, buffer, *line, deadline);
      progress = {int_at(*line, "done"), int_at(*line, "steps"), text_at(*line, "step")};
    }
    if (caller.on_progress) caller.on_progress(progress);
  }
  return std::nullopt;
}

}  // namespace handrail::daemon
