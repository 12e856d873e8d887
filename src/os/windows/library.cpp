#include "os/library.hpp"

#include <fmt/core.h>
#include <windows.h>

#include "base/error.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

[[noreturn]] void fail(const char* name, const std::string& package) {
  throw Error(Code::platform_not_supported, fmt::format("This needs {}, which cannot be loaded", name),
              fmt::format("Get it from {}, and put the library beside handrail.exe.", package));
}

}  // namespace

// From beside the program or from the system, and never from the current folder.
Library::Library(const char* name, std::string package)
    : package_(std::move(package)),
      handle_(LoadLibraryExW(widen(name).c_str(), nullptr, LOAD_LIBRARY_SEARCH_DEFAULT_DIRS)) {
  if (handle_ == nullptr) fail(name, package_);
}

void* Library::address_of(const char* symbol) const {
  const FARPROC address = GetProcAddress(static_cast<HMODULE>(handle_), symbol);
  if (address == nullptr) fail(symbol, package_);
  return reinterpret_cast<void*>(address);
}

}  // namespace handrail::os
