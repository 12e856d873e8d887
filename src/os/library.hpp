// A shared library that is loaded only when it is needed, so that handrail starts quickly, and runs without it.
#pragma once

#include <string>

namespace handrail::os {

class Library {
 public:
  // Fails with Code::platform_not_supported, naming `package`. It is never unloaded.
  Library(const char* name, std::string package);

  template <typename Function>
  Function find(const char* symbol) const {
    return reinterpret_cast<Function>(address_of(symbol));
  }

 private:
  void* address_of(const char* symbol) const;

  std::string package_;
  void* handle_;
};

}  // namespace handrail::os

// Declares a member that calls the function of that name in the class's `library`.
// NOLINTNEXTLINE(bugprone-macro-parentheses): it is a declaration.
#define HANDRAIL_IMPORT(name) decltype(&::name) name = library.find<decltype(&::name)>(#name)
