// Turns a command line into a request, by the command table.
#pragma once

#include "api/command_line.hpp"

namespace handrail::cli {

struct Invocation {
  enum class Kind : std::uint8_t { command, help, version };

  Kind kind = Kind::command;
  Request request{};
};

// Fails with Code::invalid_args. `read_input` is called only for a `batch` with no steps.
Invocation parse_arguments(const std::vector<std::string>& words, const std::function<std::string()>& read_input);

// Known even when the rest of the line is wrong.

std::string command_asked(const std::vector<std::string>& words);

// Splits a line at spaces as a shell would, with quotes and backslashes but no expansion.
std::vector<std::string> split_words(std::string_view line);

}  // namespace handrail::cli
