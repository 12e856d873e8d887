// One HTTP/1.1 connection, a request at a time. Only exchange.cpp knows Beast, which is slow to compile.
#pragma once

#include <map>
#include <memory>

#include "base/error.hpp"
#include "base/json.hpp"
#include "base/url.hpp"
#include "os/stream.hpp"

namespace handrail::http {

constexpr std::size_t max_head_bytes = std::size_t{16} << 10;
constexpr std::size_t max_body_bytes = std::size_t{8} << 20;

constexpr std::string_view json_type = "application/json";
constexpr std::string_view text_type = "text/plain; charset=utf-8";

// A request that is turned down with a status of its own.
struct Rejection : Error {
  Rejection(int status, Code code, std::string message, std::string suggestion)
      : Error(code, std::move(message), std::move(suggestion)), status(status) {}
  int status;
};

class Exchange : Noncopyable {
 public:
  // At its end it waits up to `linger` for the client to have read the last reply.
  explicit Exchange(os::Stream stream, Millis linger = Millis(1000));
  ~Exchange();

  // Reads the next request's head. False when there is none. These three throw Rejection.
  bool next(Millis timeout);
  // A body is read only when it is asked for, so that strangers cannot make the server hold one.
  std::string body();
  Json json_body();

  const std::string& method() const { return method_; }
  const std::string& path() const { return target_.path; }
  const Url& target() const { return target_; }
  // `name` is in lower case. Repeated fields are joined with commas.
  std::optional<std::string> header(std::string_view name) const;
  bool has_left() const { return stream_.has_hung_up(); }

  void end_after_reply() { is_last_ = true; }
  void add_header(std::string_view name, std::string_view value);
  void respond(int status, std::string_view type = "", std::string_view body = "");
  void respond(int status, const Json& body) { respond(status, json_type, to_json_text(body) + "\n"); }
  // The first event starts a stream, which ends the connection. Null only starts it.
  void send_event(const Json& data);
  bool is_streaming() const { return is_streaming_; }

 private:
  struct Parser;
  bool parse_until(bool whole, Deadline deadline);
  std::string head(int status, std::string_view type);

  os::Stream stream_;
  Millis linger_;
  std::string buffer_;
  std::unique_ptr<Parser> parser_;
  std::string method_;
  Url target_;
  std::map<std::string, std::string, std::less<>> headers_;
  std::string added_headers_;
  bool keeps_alive_ = true;
  bool is_last_ = false;
  bool is_streaming_ = false;
};

}  // namespace handrail::http
