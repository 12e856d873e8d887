// A response in the form that its caller asked for. The daemon makes it, so that a client only copies bytes.
#pragma once

#include "api/response.hpp"

namespace handrail {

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

// Has a request carried out, wherever the front end does that.
using Dispatch = std::function<Printout(Request)>;

}  // namespace handrail
