#include "frontends/daemon/server.hpp"

#include <atomic>
#include <cstdlib>
#include <thread>

#include "api/host.hpp"
#include "base/text.hpp"
#include "frontends/daemon/wire.hpp"
#include "os/files.hpp"
#include "os/local_socket.hpp"
#include "os/process.hpp"

namespace handrail::daemon {
namespace {

constexpr Millis request_timeout{5000};
constexpr Millis client_timeout{30'000};
constexpr Millis tidying_period{5000};
constexpr Millis idle_lifetime{600'000};
// Each has two threads and a descriptor, of which a process may have as few as 256.
constexpr int max_clients = 200;

// Empty if sessions are to last for ever.
std::optional<Millis> session_lifetime() {
  constexpr long long usual = 2LL * 3600;
  constexpr long long year = 365LL * 24 * 3600;
  const std::string given = os::setting(os::environment(), "HANDRAIL_IDLE_SECONDS");
  const long long seconds = given.empty() ? usual : parse_integer(trim(given)).value_or(-1);
  if (seconds < 0)
    throw Error(Code::invalid_args, "HANDRAIL_IDLE_SECONDS is " + quote_brief(given),
                "Set it to a number of seconds, or to 0 for no limit.");
  return seconds == 0 ? std::nullopt : std::optional<Millis>(std::chrono::seconds(std::min(seconds, year)));
}

class Server {
 public:
  Server(Backends& backends, os::Listener listener)
      : host_(backends, true), listener_(std::move(listener)), scratch_(run_folder() + "/scratch") {}

  [[noreturn]] void run(std::optional<Millis> session_lifetime) {
    os::share_one_heap();
    // Temporary profiles of a daemon that was killed.
    os::remove_unique_folders(scratch_);
    os::on_stop_request([this] { quit(); });
    if (session_lifetime) std::thread([this, limit = *session_lifetime] { expire_sessions(limit); }).detach();
    Deadline tidying(tidying_period);
    for (Deadline idle(idle_lifetime); listener_.is_reachable() && !idle.passed();) {
      os::Stream client = listener_.accept(Deadline(Millis(1000)));
      if (client.is_open() || !host_.is_idle()) idle = Deadline(idle_lifetime);
      if (client.is_open()) admit(std::move(client));
      if (!tidying.passed()) continue;
      os::release_freed_memory();
      tidying = Deadline(tidying_period);
    }
    quit();
  }

 private:
  [[noreturn]] void expire_sessions(Millis limit) {
    for (;; Deadline(std::min(limit / 4, Millis(60'000))).await()) host_.expire(limit);
  }

  void admit(os::Stream client) {
    if (clients_ >= max_clients) {
      const Deadline moment(Millis(20));
      const std::optional<RequestMessage> letter = receive_request(client, moment);
      if (!letter) return;
      const Error error(Code::limit_exceeded, fmt::format("The daemon has {} clients, which is the limit", max_clients),
                        "Retry when some have finished.");
      return send_answer(client, {print({.command = letter->request.command, .error = error}, letter->request.format)},
                         moment);
    }
    ++clients_;
    std::thread([this, client = std::move(client)] {
      serve_client(client);
      --clients_;
    }).detach();
  }

  void serve_client(const os::Stream& client) {
    const std::optional<RequestMessage> letter = receive_request(client, Deadline(request_timeout));
    if (!letter) return;
    const Request& request = letter->request;
    const bool is_foreign =
        !letter->version.empty() && letter->version != full_version() && request.command != control_command;
    if (host_.is_stopped() || (is_foreign && host_.is_idle())) quit(&client, {.retry = true});
    Response response{.command = request.command};
    if (is_foreign) {
      response.error = {Code::daemon_error,
                        fmt::format("The daemon is handrail {} and has open sessions, but this program is {}",
                                    full_version(), printable(letter->version)),
                        "Run `handrail daemon stop`, which closes those sessions, then retry."};
    } else if (request.command == lease_command) {
      return hold_lease(client, request.session);
    } else {
      response = execute(client, request);
    }
    const Answer answer{print(std::move(response), request.format)};
    if (request.command == control_command && host_.is_stopped()) quit(&client, answer);
    send_answer(client, answer, Deadline(client_timeout));
  }

  // A client sends nothing after its request, so any further event is its disconnection.
  static void await_hang_up(const os::Stream& client) {
    while (!client.await_input(Deadline(idle_lifetime))) {
    }
  }

  Response execute(const os::Stream& client, const Request& request) {
    std::stop_source cancel;
    const std::jthread watcher([&] {
      await_hang_up(client);
      cancel.request_stop();
    });
    const auto report = [&](const Progress& progress) { send_progress(client, progress, Deadline(client_timeout)); };
    Response response = host_.execute(request, {cancel.get_token(), report});
    client.stop_reading();
    return response;
  }

  void hold_lease(const os::Stream& client, const std::string& session) {
    send_answer(client, {}, Deadline(client_timeout));
    await_hang_up(client);
    host_.remove_slot(session);
  }

  // Other threads may be in the middle of commands, so nothing is destroyed.
  [[noreturn]] void quit(const os::Stream* client = nullptr, const Answer& answer = {}) {
    if (client != nullptr) send_answer(*client, answer, Deadline(Millis(1000)));
    const std::scoped_lock only_once(quitting_);
    listener_.close();
    host_.stop();
    os::remove_unique_folders(scratch_);
    std::_Exit(0);
  }

  Host host_;
  os::Listener listener_;
  std::string scratch_;
  std::mutex quitting_;
  std::atomic<int> clients_ = 0;
};

}  // namespace

void serve(Backends& backends) {
  const std::optional<Millis> lifetime = session_lifetime();
  if (auto listener = os::Listener::claim(run_folder())) Server(backends, std::move(*listener)).run(lifetime);
}

}  // namespace handrail::daemon
