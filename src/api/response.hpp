// The outcome of a request.
#pragma once

#include "api/command.hpp"

namespace handrail {

struct Response {
  std::string command;
  AnyReply reply{};  // With an error: what was done before it, if anything.
  std::optional<Error> error{};
};

// A failure that comes after some success.
struct PartialFailure : Error {
  template <class Data>
  PartialFailure(Error error, Reply<Data> done)
      : Error(std::move(error)), done(erased(std::move(done), Format::json)) {}

  AnyReply done;
};

struct ErrorData {
  std::string code{};
  std::string message{};
  std::string suggestion{};

  Error error() const { return {code_named(code), message, suggestion}; }
};
HANDRAIL_DATA(ErrorData, (), code, message, suggestion)

struct Envelope {
  std::string_view version = "1.0";
  bool ok = true;
  std::string command{};
  JsonText data{};
  std::optional<ErrorData> error{};
};
HANDRAIL_DATA(Envelope, (), version, ok, command, data, error)

ErrorData error_data(const Error& error);
std::string error_text(const Error& error);
// Takes the data out of `response`. If that is an object, it gets the events.
Envelope envelope(Response& response);
// The reply and its events, without the error.
std::string text_of(const Response& response);

std::string_view release_version();
// The release, and which build of it: "0.1.0+3f2a…".
std::string full_version();

}  // namespace handrail
