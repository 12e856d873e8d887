// Beast is slow to compile, so it stays out of the header.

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
#include "base/url.hpp"

namespace handrail::cdp {
namespace {

namespace asio = boost::asio;
namespace beast = boost::beast;
using Socket = asio::ip::tcp::socket;

// Its path is empty until the browser has named its socket.
Url parse_endpoint(std::string_view text) {
  const std::string_view start = parse_integer(text) ? "http://127.0.0.1:" : contains(text, "://") ? "" : "http://";
  Url url = parse_url(fmt::format("{}{}", start, text)).value_or(Url());
  if ((url.scheme != "http" && url.scheme != "ws") || url.port == 0 || !url.userinfo.empty()) {
    throw Error(Code::invalid_args, "--cdp takes a port, host:port, or an http:// or ws:// address with a port",
                "Start the browser with --remote-debugging-port=9222 and pass --cdp 9222. Reach a TLS endpoint through "
                "a tunnel.");
  }
  url.path = url.scheme == "ws" && url.path + url.query != "/" ? url.path + url.query : "";
  return url;
}

// NOLINTBEGIN(misc-no-recursion): each handler only schedules the next.
class WebSocket : public Transport {
 public:
  WebSocket(Url address, Deadline deadline) : address_(std::move(address)), deadline_(deadline) {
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
    const auto endpoints = asio::ip::tcp::resolver(io_).resolve(replaced(replaced(address_.host, "[", ""), "]", ""),
                                                                std::to_string(address_.port), failure);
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
    // Only the path is used: behind a tunnel, the browser reports the wrong host. A browser whose user switched
    // debugging on has no /json/version.
    const Json version = parse_json(response.body()).value_or(nullptr);
    const std::string path = parse_url(string_at(version, "webSocketDebuggerUrl")).value_or(Url()).path;
    address_.path = path.empty() ? "/devtools/browser" : path;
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

  Url address_;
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
