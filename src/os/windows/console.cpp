#include "os/console.hpp"

#include <windows.h>
// After windows.h, which it needs.
#include <fcntl.h>
#include <io.h>
#include <shellapi.h>

#include <mutex>

#include "os/process.hpp"
#include "os/windows/resource.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

bool is_console(HANDLE handle) {
  DWORD mode = 0;
  return GetConsoleMode(handle, &mode) != 0;
}

}  // namespace

std::vector<std::string> start_program(int /*count*/, char** /*words*/) {
  _setmode(_fileno(stdin), _O_BINARY);
  // Those of main() have lost what the code page lacks.
  int count = 0;
  wchar_t** const wide = CommandLineToArgvW(GetCommandLineW(), &count);
  std::vector<std::string> words;
  for (const wchar_t* word : std::span(wide, count)) words.push_back(narrow(word));
  LocalFree(wide);
  return words;
}

bool write_to(HANDLE handle, std::string_view bytes) {
  DWORD count = 0;
  if (is_console(handle)) {
    const std::wstring text = widen(bytes);
    for (std::wstring_view rest = text; !rest.empty(); rest.remove_prefix(count)) {
      if (WriteConsoleW(handle, rest.data(), static_cast<DWORD>(rest.size()), &count, nullptr) == 0) return false;
    }
    return true;
  }
  for (; !bytes.empty(); bytes.remove_prefix(count)) {
    if (WriteFile(handle, bytes.data(), static_cast<DWORD>(bytes.size()), &count, nullptr) == 0) return false;
  }
  return true;
}

bool print(std::string_view text, std::FILE* stream) {
  if (write_to(GetStdHandle(stream == stderr ? STD_ERROR_HANDLE : STD_OUTPUT_HANDLE), text)) return true;
  const DWORD failure = GetLastError();
  return failure == ERROR_NO_DATA || failure == ERROR_BROKEN_PIPE || failure == ERROR_PIPE_NOT_CONNECTED;
}

bool is_input_a_terminal() { return is_console(GetStdHandle(STD_INPUT_HANDLE)); }

// A console is one only once it obeys escape sequences.
bool is_error_output_a_terminal() {
  const HANDLE output = GetStdHandle(STD_ERROR_HANDLE);
  DWORD mode = 0;
  return GetConsoleMode(output, &mode) != 0 && SetConsoleMode(output, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) != 0;
}

void on_stop_request(std::function<void()> on_stop) {
  static std::function<void()> handler;
  handler = std::move(on_stop);
  // Windows gives each request a thread of its own.
  const auto stop = [](DWORD /*event*/) -> BOOL {
    static std::once_flag once;
    std::call_once(once, handler);
    return TRUE;
  };
  SetConsoleCtrlHandler(stop, TRUE);
}

}  // namespace handrail::os
