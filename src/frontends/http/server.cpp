#include "frontends/http/server.hpp"

#include <cstdlib>
#include <semaphore>
#include <thread>

#include "base/text.hpp"

#include "frontends/http/routes.hpp"
#include "os/process.hpp"
#include "os/tcp.hpp"

namespace handrail::http {
namespace {

constexpr int max_port = 65535;
constexpr int max_connections = 128;
// Idle timeouts of a connection: before it is authorised, and after.
constexpr Millis first_timeout{5000};
constexpr Millis idle_timeout{120'000};

void serve_client(os::Stream stream, const Access& access, const Handler& answer) {
  const bool is_own_user = access.token.empty() && os::is_own_user(stream);
  Exchange exchange(std::move(stream));
  for (bool is_known = false;;) {
    bool is_admitted = false;
    try {
      if (!exchange.next(is_known ? idle_timeout : first_timeout)) return;
      access.admit(exchange, is_own_user);
      is_known = is_admitted = true;
      answer(exchange);
    } catch (const Rejection& rejection) {
      if (!is_admitted) exchange.end_after_reply();
      refuse(exchange, rejection);
    } catch (const std::exception& exception) {
      const Error error = as_error(exception);
      refuse(exchange, {500, error.code, error.message, error.suggestion});
    }
  }
}

void reject_busy(os::Stream stream) {
  Exchange exchange(std::move(stream), Millis(20));
  exchange.add_header("Retry-After", "1");
  refuse(exchange,
         {503, Code::limit_exceeded, fmt::format("{} connections are open, which is the limit", max_connections),
          "Close some, then retry."});
}

std::string url_of(const std::string& host, int port) {
  const std::string shown = host == "localhost" ? "127.0.0.1" : host;
  return fmt::format("http://{}:{}", contains(shown, ":") ? "[" + shown + "]" : shown, port);
}

}  // namespace

void listen(const Request& start, const std::string& host, int port, const Access& access, const Handler& answer) {
  if (port > max_port) throw UsageError(command_named(start.command), fmt::format("--port is at most {}", max_port));
  const os::TcpListener listener(host, port);
  os::on_stop_request([] { std::_Exit(0); });
  const std::string url = url_of(host, listener.port());
  const AnyReply ready{"listening on " + url, {to_json_text(JsonObject{{"url", url}, {"port", listener.port()}})}};
  os::standard_output().write(print({.command = start.command, .reply = ready}, start.format).out,
                              Deadline(first_timeout));
  for (std::counting_semaphore<max_connections> room(max_connections);;) {
    os::Stream stream = listener.accept();
    if (!stream.is_open()) continue;
    if (!room.try_acquire()) {
      reject_busy(std::move(stream));
      continue;
    }
    std::thread([&, stream = std::move(stream)]() mutable {
      serve_client(std::move(stream), access, answer);
      room.release();
    }).detach();
  }
}

void serve(Gateway& gateway, const Request& start, const HttpServer& args) {
  const std::string host = args.host.value_or("localhost");
  const Access access{token_of(args.token_file), os::is_loopback(host)};
  if (!access.is_loopback_only && access.token.empty()) {
    throw Error(Code::invalid_args, fmt::format("Listening on {} needs a token", quote_brief(host)),
                "Set HANDRAIL_TOKEN or pass --token-file; `openssl rand -hex 24` makes one. Or leave out --host.");
  }
  Routes routes(gateway);
  listen(start, host, args.port, access, [&](Exchange& exchange) { routes.answer(exchange); });
}

}  // namespace handrail::http
