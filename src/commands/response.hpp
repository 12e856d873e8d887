// The outcome of a request, and its two forms.
#pragma once

#include "base/error.hpp"
#include "engine/session.hpp"

namespace handrail {

struct Response {
  std::string command;
  Reply reply{};  // With an error: what was done before it, if anything.
  std::optional<Error> error{};
};

// A failure that comes after some success.
struct PartialFailure : Error {
  PartialFailure(Error error, Reply done) : Error(std::move(error)), done(std::move(done)) {}
  Reply done;
};

JsonObject error_json(const Error& error);
std::string error_text(const Error& error);
// Takes the data out of `response`.
JsonObject envelope(Response& response);
// The reply and its events, without the error.
std::string text_of(const Response& response);

// What a command-line program prints and returns.
struct Printout {
  std::string out;
  std::string err;
  int status = 0;
  // For callers that are programs.
  std::optional<Error> error{};
  std::vector<std::string> images{};
};

Printout print(Response response, Format format);

// Of a printout in JSON. Throws its error, if it has one.
Json data_in(const Printout& printout);

std::string_view release_version();
// The release, and which build of it: "0.1.0+3f2a…".
std::string full_version();

}  // namespace handrail
