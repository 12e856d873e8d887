#include "frontends/http/exchange.hpp"

#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/string_body.hpp>

#include "base/text.hpp"

namespace handrail::http {
namespace {

namespace beast = boost::beast::http;

constexpr Millis transfer_timeout{30'000};

[[noreturn]] void reject(boost::beast::error_code failure) {
  if (failure == beast::error::body_limit) {
    throw Rejection(413, Code::limit_exceeded, fmt::format("The body is larger than {} MB", max_body_bytes >> 20),
                    "Send less at a time.");
  }
  if (failure == beast::error::header_limit) {
    throw Rejection(431, Code::limit_exceeded, fmt::format("The headers are larger than {} KB", max_head_bytes >> 10),
                    "Send fewer.");
  }
  throw Rejection(400, Code::invalid_args, "The request is not HTTP/1.1: " + failure.message(),
                  "Use an http:// address; this server has no TLS.");
}

}  // namespace

struct Exchange::Parser : beast::request_parser<beast::string_body> {};

Exchange::Exchange(os::Stream stream, Millis linger) : stream_(std::move(stream)), linger_(linger) {}

Exchange::~Exchange() {
  // Closing with input unread would reset the connection, and the client would lose the reply.
  stream_.stop_writing();
  for (const Deadline timeout(linger_); !timeout.passed(); buffer_.clear()) {
    if (stream_.read(buffer_, timeout) != os::Transfer::done) break;
  }
}

bool Exchange::parse_until(bool whole, Deadline deadline) {
  while (whole ? !parser_->is_done() : !parser_->is_header_done()) {
    boost::beast::error_code failure = beast::error::need_more;
    if (!buffer_.empty()) buffer_.erase(0, parser_->put(boost::asio::buffer(buffer_), failure));
    if (!failure) continue;
    if (failure != beast::error::need_more) reject(failure);
    // Beast does not bound the lines between chunks.
    if (buffer_.size() > max_body_bytes) reject(beast::error::body_limit);
    if (deadline.passed() || stream_.read(buffer_, deadline) != os::Transfer::done) return false;
  }
  return true;
}

bool Exchange::next(Millis timeout) {
  if (!std::exchange(keeps_alive_, false)) return false;
  parser_ = std::make_unique<Parser>();
  parser_->header_limit(max_head_bytes);
  parser_->body_limit(max_body_bytes);
  target_ = {};
  headers_.clear();
  if (!parse_until(false, Deadline(timeout))) return false;
  const auto& request = parser_->get();
  method_ = request.method_string();
  target_ = parse_url("//server" + std::string(request.target())).value_or(Url());
  for (const auto& field : request) {
    const auto [entry, is_new] = headers_.try_emplace(ascii_lower(std::string(field.name_string())));
    entry->second += (is_new ? "" : ", ") + std::string(field.value());
  }
  return true;
}

std::string Exchange::body() {
  const Deadline deadline(transfer_timeout);
  if (ascii_lower(header("expect").value_or("")) == "100-continue")
    stream_.write("HTTP/1.1 100 Continue\r\n\r\n", deadline);
  if (!parse_until(true, deadline))
    throw Rejection(408, Code::timeout, "The body did not arrive whole", "Check Content-Length, then retry.");
  return std::move(parser_->get().body());
}

Json Exchange::json_body() {
  const std::string bytes = body();
  if (trim(bytes).empty()) return nullptr;
  std::string problem;
  std::optional<Json> json = parse_json_message(bytes, problem);
  if (!json) throw Rejection(400, Code::invalid_args, "The body is not JSON: " + problem, "Correct it, then retry.");
  return std::move(*json);
}

std::optional<std::string> Exchange::header(std::string_view name) const {
  const auto found = headers_.find(name);
  return found == headers_.end() ? std::nullopt : std::optional(found->second);
}

void Exchange::add_header(std::string_view name, std::string_view value) {
  added_headers_ += fmt::format("{}: {}\r\n", name, value);
}

std::string Exchange::head(int status, std::string_view type) {
  if (!type.empty()) add_header("Content-Type", type);
  add_header("Connection", keeps_alive_ ? "keep-alive" : "close");
  // With the sandbox, a reply that a browser shows has no origin from which to call this server.
  if (!contains(added_headers_, "Content-Security-Policy:"))
    add_header("Content-Security-Policy", "sandbox; default-src 'none'; frame-ancestors 'none'");
  return fmt::format("HTTP/1.1 {} {}\r\n{}Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n\r\n", status,
                     std::string(beast::obsolete_reason(beast::int_to_status(static_cast<unsigned>(status)))),
                     std::exchange(added_headers_, ""));
}

void Exchange::respond(int status, std::string_view type, std::string_view body) {
  keeps_alive_ = !is_last_ && parser_ && parser_->is_done() && parser_->keep_alive();
  if (status != 204) add_header("Content-Length", std::to_string(body.size()));
  const std::string bytes = head(status, type).append(method_ == "HEAD" ? "" : body);
  if (stream_.write(bytes, Deadline(transfer_timeout)) != os::Transfer::done) keeps_alive_ = false;
}

void Exchange::send_event(const Json& data) {
  std::string bytes = std::exchange(is_streaming_, true) ? "" : head(200, "text/event-stream");
  if (!data.is_null()) bytes += "event: message\ndata: " + to_json_text(data) + "\n\n";
  stream_.write(bytes, Deadline(transfer_timeout));
}

}  // namespace handrail::http
