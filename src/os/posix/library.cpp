#include "os/library.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "base/error.hpp"
#include "os/posix/unix.hpp"

namespace handrail::os {
namespace {

[[noreturn]] void fail(const char* name, const std::string& package) {
  throw Error(Code::platform_not_supported, fmt::format("The desktop needs {}, which cannot be loaded", name),
              library_advice(package));
}

}  // namespace

Library::Library(const char* name, std::string package)
    : package_(std::move(package)), handle_(dlopen(name, RTLD_NOW | RTLD_LOCAL)) {
  if (handle_ == nullptr) fail(name, package_);
}

void* Library::address_of(const char* symbol) const {
  void* const address = dlsym(handle_, symbol);
  if (address == nullptr) fail(symbol, package_);
  return address;
}

}  // namespace handrail::os
