#include "os/windows/user.hpp"

#include <aclapi.h>
#include <fmt/core.h>
#include <sddl.h>

#include <random>

#include "base/error.hpp"
#include "os/stream.hpp"
#include "os/windows/handle.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

std::string text_of(PSID account) {
  wchar_t* wide = nullptr;
  if (account == nullptr || ConvertSidToStringSidW(account, &wide) == 0) return "";
  std::string text = narrow(wide);
  LocalFree(wide);
  return text;
}

// `which` is TokenUser or TokenOwner. Empty if it cannot be read.
std::string account_of(HANDLE process, TOKEN_INFORMATION_CLASS which) {
  HANDLE opened = nullptr;
  if (OpenProcessToken(process, TOKEN_QUERY, &opened) == 0) return "";
  const OwnedHandle token = own(opened);
  // Both answers start with a pointer into their own rest.
  struct {
    PSID account;
    char rest[sizeof(TOKEN_USER) + SECURITY_MAX_SID_SIZE];
  } answer{};
  DWORD size = 0;
  return GetTokenInformation(token.get(), which, &answer, sizeof answer, &size) != 0 ? text_of(answer.account) : "";
}

bool is_elevated(HANDLE process) {
  HANDLE opened = nullptr;
  if (OpenProcessToken(process, TOKEN_QUERY, &opened) == 0) return false;
  const OwnedHandle token = own(opened);
  TOKEN_ELEVATION elevation{};
  DWORD size = 0;
  return GetTokenInformation(token.get(), TokenElevation, &elevation, sizeof elevation, &size) != 0 &&
         elevation.TokenIsElevated != 0;
}

const std::string& this_user() {
  static const std::string user = account_of(GetCurrentProcess(), TokenUser);
  return user;
}

}  // namespace

SECURITY_ATTRIBUTES* only_this_user() {
  static SECURITY_ATTRIBUTES attributes = [] {
    SECURITY_ATTRIBUTES made{.nLength = sizeof made, .lpSecurityDescriptor = nullptr, .bInheritHandle = FALSE};
    const std::wstring rules = widen(fmt::format("O:{0}D:P(A;OICI;FA;;;{0})(A;OICI;FA;;;SY)", this_user()));
    if (ConvertStringSecurityDescriptorToSecurityDescriptorW(rules.c_str(), SDDL_REVISION_1, &made.lpSecurityDescriptor,
                                                             nullptr) == 0) {
      throw Error(Code::file_error, "Cannot tell which user this is: " + last_failure(),
                  "Run handrail from an ordinary account, outside any sandbox.");
    }
    return made;
  }();
  return &attributes;
}

bool belongs_to_this_user(HANDLE object) {
  PSID owner = nullptr;
  PSECURITY_DESCRIPTOR whole = nullptr;
  if (GetSecurityInfo(object, SE_FILE_OBJECT, OWNER_SECURITY_INFORMATION, &owner, nullptr, nullptr, nullptr, &whole) !=
      ERROR_SUCCESS) {
    return false;
  }
  const std::string name = text_of(owner);
  LocalFree(whole);
  // What an administrator makes belongs to their group.
  return !name.empty() && (name == this_user() || name == account_of(GetCurrentProcess(), TokenOwner));
}

bool runs_as_this_user(DWORD process) {
  const OwnedHandle handle = own(OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, process));
  return handle && !this_user().empty() && account_of(handle.get(), TokenUser) == this_user() &&
         (is_elevated(handle.get()) || !is_elevated(GetCurrentProcess()));
}

bool is_elevated() { return is_elevated(GetCurrentProcess()); }

std::string random_name(int length) {
  constexpr std::string_view signs = "abcdefghijklmnopqrstuvwxyz234567";
  std::random_device random;
  std::string name;
  while (std::ssize(name) < length) name += signs[random() % signs.size()];
  return name;
}

}  // namespace handrail::os
