// Beast is slow to compile, so it stays out of the header.
#include <fmt/core.h>

#include <boost/asio/connect.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>
#include <deque>

#include "backends/cdp/transport.hpp"
#include "base/error.hpp"
#include "base/json.hpp"
#include "base/text.hpp"

namespace handrail::cdp {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using Socket = asio::ip::tcp::socket;

struct Address {
  std::string host;
  std::string port;
  std::string path;  // Empty until the browser has named its socket.

  std::string authority() const {
    return fmt::format(fmt::runtime(contains(host, ":") ? "[{}]:{}" : "{}:{}"), host, port);
  }
};

Address parse_endpoint(std::string_view text) {
  if (parse_integer(text)) return {"127.0.0.1", std::string(text), ""};
  const bool is_socket = text.starts_with("ws://");
  if (is_socket || text.starts_with("http://")) text.remove_prefix(text.find("://") + 3);
  const std::string_view authority = text.substr(0, text.find('/'));
  const std::size_t colon = authority.rfind(':');
  if (colon == std::string_view::npos || !parse_integer(authority.substr(colon + 1)) || contains(authority, "@")) {
    throw Error(Code::invalid_args, "--cdp takes a port, host:port, or an http:// or ws:// address with a port",
                "Start the browser with --remote-debugging-port=9222 and pass --cdp 9222. Reach a TLS endpoint through "
                "a tunnel.");
  }
  std::string_view host = authority.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  const std::string_view path = is_socket ? text.substr(authority.size()) : "";
  return {std::string(host), std::string(authority.substr(colon + 1)), std::string(path == "/" ? "" : path)};
}

// NOLINTBEGIN(misc-no-recursion): each handler only schedules the next.
class WebSocket : public Transport {
 public:
  WebSocket(Address address, Deadline deadline) : address_(std::move(address)), deadline_(deadline) {
    if (address_.path.empty()) discover();
    connect(socket_.next_layer());
    socket_.read_message_max(max_message_bytes);
    socket_.auto_fragment(false);
    await([&](const Done& done) { socket_.async_handshake(address_.authority(), address_.path, done); });
  }

  void run(const Receiver& receive) override {
    read_next(receive);
    io_.restart();
    io_.run();
  }

  void send(std::string message) override {
    asio::post(io_, [this, message = std::move(message)]() mutable {
      outbox_.push_back(std::move(message));
      if (outbox_.size() == 1) write_next();
    });
  }

  void close() override {
    asio::post(io_, [this] { io_.stop(); });
  }

 private:
  struct Done {
    std::shared_ptr<std::optional<beast::error_code>> result = std::make_shared<std::optional<beast::error_code>>();

    template <typename... Rest>
    void operator()(beast::error_code failure, const Rest&... /*rest*/) const {
      *result = failure;
    }
  };

  [[noreturn]] void fail(const std::string& cause) const {
    throw Error(Code::browser_failed,
                fmt::format("Cannot attach to a browser at {}: {}", printable(address_.authority()), cause),
                "Start the browser with --remote-debugging-port and a --user-data-dir of its own, and pass that port.");
  }

  void await(const std::function<void(const Done&)>& start) {
    const Done done;
    start(done);
    io_.restart();
    while (!*done.result && io_.run_one_until(deadline_.at()) != 0) {
    }
    const std::optional<beast::error_code> result = *done.result;
    if (!result) fail("it did not answer in time");
    if (*result) fail(result->message());
  }

  void connect(Socket& socket) {
    beast::error_code failure;
    const auto endpoints = asio::ip::tcp::resolver(io_).resolve(address_.host, address_.port, failure);
    if (failure) fail(failure.message());
    await([&](const Done& done) { asio::async_connect(socket, endpoints, done); });
    socket.set_option(asio::ip::tcp::no_delay(true));
  }

  void discover() {
    Socket socket(io_);
    connect(socket);
    const std::string request = fmt::format("GET /json/version HTTP/1.1\r\nHost: {}\r\n\r\n", address_.authority());
    await([&](const Done& done) { asio::async_write(socket, asio::buffer(request), done); });
    beast::flat_buffer buffer;
    beast::http::response<beast::http::string_body> response;
    await([&](const Done& done) { beast::http::async_read(socket, buffer, response, done); });
    // Only the path is taken: behind a tunnel the host that the browser names is not the one to use. A browser
    // whose user switched debugging on has no such page.
    const Json version = parse_json(response.body()).value_or(nullptr);
    const std::string_view url = string_at(version, "webSocketDebuggerUrl");
    const std::size_t path = url.find('/', std::string_view("ws://").size());
    address_.path = path == std::string_view::npos ? "/devtools/browser" : url.substr(path);
  }

  void read_next(const Receiver& receive) {
    socket_.async_read(inbox_, [this, &receive](beast::error_code failure, std::size_t) {
      if (failure) return io_.stop();
      receive(beast::buffers_to_string(inbox_.data()));
      inbox_.clear();
      read_next(receive);
    });
  }

  void write_next() {
    socket_.async_write(asio::buffer(outbox_.front()), [this](beast::error_code failure, std::size_t) {
      if (failure) return io_.stop();
      outbox_.pop_front();
      if (!outbox_.empty()) write_next();
    });
  }

  Address address_;
  Deadline deadline_;
  asio::io_context io_;
  beast::websocket::stream<Socket, false> socket_{io_};
  beast::flat_buffer inbox_;
  std::deque<std::string> outbox_;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

std::unique_ptr<Transport> websocket_transport(const std::string& endpoint, Deadline deadline) {
  return std::make_unique<WebSocket>(parse_endpoint(endpoint), deadline);
}

}  // namespace handrail::cdp
