#include "frontends/mcp/stdio.hpp"

#include <cstdlib>
#include <thread>

#include "base/text.hpp"
#include "frontends/mcp/server.hpp"
#include "os/process.hpp"

namespace handrail::mcp {
namespace {

constexpr Millis forever = std::chrono::hours(24 * 365);
// Requests that were piped in are still answered after the input ends, but a client that has left is not kept waiting.
constexpr Millis shutdown_timeout{4000};

class Stdio {
 public:
  explicit Stdio(Gateway& gateway) : gateway_(gateway), server_(gateway) {}

  [[noreturn]] void run() {
    os::on_stop_request([this] { quit(); });
    const os::Stream input = os::standard_input();
    std::string buffer;
    bool is_skipping = false;
    for (std::size_t scanned = 0; input.read(buffer, Deadline(forever)) == os::Transfer::done;
         scanned = buffer.size()) {
      for (std::size_t end = buffer.find('\n', scanned); end != std::string::npos; end = buffer.find('\n')) {
        if (!std::exchange(is_skipping, false)) take(std::string_view(buffer).substr(0, end));
        buffer.erase(0, end + 1);
      }
      if (buffer.size() <= max_message_bytes) continue;
      if (!std::exchange(is_skipping, true)) take(buffer);
      buffer.clear();
    }
    if (!is_skipping) take(buffer);
    server_.calls().drain(shutdown_timeout);
    quit();
  }

 private:
  void take(std::string_view line) {
    if (line.size() > max_message_bytes) {
      return send(
          failure(nullptr, invalid_request, fmt::format("A message is at most {} MB", max_message_bytes >> 20)));
    }
    if (trim(line).empty()) return;
    std::string problem;
    const std::optional<Json> message = parse_json_message(line, problem);
    if (!message) return send(failure(nullptr, parse_error, "The line is not JSON: " + problem));
    Task task = server_.accept(*message, peer_);
    if (!task.is_slow) return send(task.finish());
    std::thread([this, task = std::move(task)] { send(task.finish()); }).detach();
  }

  void send(const Json& message) {
    if (message.is_null()) return;
    const std::string line = to_json_text(message) + "\n";
    const std::scoped_lock lock(writing_);
    output_.write(line, Deadline(forever));
  }

  // Other threads may be in the middle of calls, so nothing is destroyed.
  [[noreturn]] void quit() {
    server_.calls().cancel_all(peer_.name);
    gateway_.close();
    std::_Exit(0);
  }

  Gateway& gateway_;
  Server server_;
  const Peer peer_{.notify = [this](const Json& message) { send(message); }};
  const os::Stream output_ = os::standard_output();
  std::mutex writing_;
};

}  // namespace

void serve_stdio(Gateway& gateway) { Stdio(gateway).run(); }

}  // namespace handrail::mcp
