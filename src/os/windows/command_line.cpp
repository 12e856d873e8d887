#include "os/windows/command_line.hpp"

#include "base/text.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

// As the C runtime will split it again: backslashes count double only before a quotation mark.
std::string as_argument(std::string_view word) {
  if (!word.empty() && word.find_first_of(" \t\n\v\"") == std::string_view::npos) return std::string(word);
  std::string quoted = "\"";
  std::size_t backslashes = 0;
  for (const char c : word) {
    if (c == '"') quoted.append(backslashes + 1, '\\');
    backslashes = c == '\\' ? backslashes + 1 : 0;
    quoted += c;
  }
  return quoted.append(backslashes, '\\') + '"';
}

}  // namespace

std::wstring command_line(std::vector<std::string> words) {
  for (std::string& word : words) word = as_argument(word);
  return widen(join(words, " "));
}

}  // namespace handrail::os
