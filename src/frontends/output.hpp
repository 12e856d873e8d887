// A response in the form that its caller asked for. The daemon makes it, so that a client only copies bytes.
#pragma once

#include "api/response.hpp"

namespace handrail {

// What a command-line program prints and returns.
struct CliOutput {
  std::string out;
  std::string err;
  int status = 0;
  // For callers that are programs.
  std::optional<Error> error{};
  std::vector<std::string> images{};
};

CliOutput print(Response response, Format format);
// The data of JSON output. Throws its error, if it has one.
Json data_in(const CliOutput& output);

// Runs a request, wherever this front end runs them.
using Dispatch = std::function<CliOutput(Request)>;

}  // namespace handrail
