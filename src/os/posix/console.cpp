#include "os/console.hpp"

#include <unistd.h>

#include <cerrno>

#include "os/process.hpp"

namespace handrail::os {

std::vector<std::string> start_program(int count, char** words) { return {words, words + count}; }

bool print(std::string_view text, std::FILE* stream) {
  return (std::fwrite(text.data(), 1, text.size(), stream) == text.size() && std::fflush(stream) == 0) ||
         errno == EPIPE;
}

bool is_input_a_terminal() { return isatty(STDIN_FILENO) == 1; }
bool is_error_output_a_terminal() { return isatty(STDERR_FILENO) == 1; }

}  // namespace handrail::os
