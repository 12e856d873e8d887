#include "os/files.hpp"

#include <fmt/core.h>

#include "os/paths.hpp"
#include "os/system.hpp"
#include "os/windows/resource.hpp"
#include "os/windows/user.hpp"

namespace handrail::os {
namespace {

// Also a folder. It keeps nobody else from the file, and if it is a pipe, its server cannot act as this user.
OwnedHandle open_existing(const std::string& path, DWORD access, DWORD flags = 0) {
  return own(CreateFileW(
      to_native(path).c_str(), access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr, OPEN_EXISTING,
      flags | FILE_FLAG_BACKUP_SEMANTICS | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr));
}

bool is_regular(HANDLE file, BY_HANDLE_FILE_INFORMATION& status) {
  return GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &status) != 0 &&
         (status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) == 0;
}

// A file that is being read, as by a virus scanner, cannot be replaced for that moment.
bool replace(const std::filesystem::path& old, const std::filesystem::path& with) {
  for (const Deadline timeout(Millis(1000));; Sleep(10)) {
    if (MoveFileExW(with.c_str(), old.c_str(), MOVEFILE_REPLACE_EXISTING) != 0) return true;
    const bool is_busy = GetLastError() == ERROR_ACCESS_DENIED || GetLastError() == ERROR_SHARING_VIOLATION;
    if (!is_busy || timeout.passed()) return false;
  }
}

}  // namespace

std::string usual_home(const Environment& environment) {
  if (const std::string local = setting(environment, "LOCALAPPDATA"); !local.empty()) return local + "/handrail";
  if (const std::string user = user_folder(environment); !user.empty()) return user + "/AppData/Local/handrail";
  fail_to("find", "a folder for handrail's files", "neither LOCALAPPDATA nor USERPROFILE is set", own_home_advice);
}

bool create_private_folder(const std::string& path) {
  return CreateDirectoryW(to_native(path).c_str(), only_this_user()) != 0 || GetLastError() == ERROR_ALREADY_EXISTS;
}

bool keep_private(const std::string& folder) {
  const OwnedHandle handle = open_existing(folder, READ_CONTROL | WRITE_DAC, FILE_FLAG_OPEN_REPARSE_POINT);
  if (!handle || !belongs_to_this_user(handle.get())) return false;
  SetKernelObjectSecurity(handle.get(), DACL_SECURITY_INFORMATION | PROTECTED_DACL_SECURITY_INFORMATION,
                          only_this_user()->lpSecurityDescriptor);
  return true;
}

std::string unique_folder(const std::string& parent) {
  std::string path = fmt::format("{}/{}-{}", parent, process_id(), random_name(8));
  if (CreateDirectoryW(to_native(path).c_str(), only_this_user()) == 0)
    fail_to("create a folder in", parent, last_failure());
  return path;
}

Stream open_regular(const std::string& path, std::size_t& size) {
  OwnedHandle file = open_existing(path, GENERIC_READ);
  if (!file) fail_to("read", path, last_failure());
  BY_HANDLE_FILE_INFORMATION status{};
  if (!is_regular(file.get(), status)) fail_to("read", path, "it is not a regular file");
  size = std::size_t{status.nFileSizeHigh} << 32 | status.nFileSizeLow;
  return blocking_stream(std::move(file));
}

void write_file(const std::string& path, std::string_view bytes) {
  BY_HANDLE_FILE_INFORMATION status{};
  if (const OwnedHandle old = open_existing(path, FILE_READ_ATTRIBUTES); old && !is_regular(old.get(), status))
    fail_to("write", path, "it is not a regular file");
  std::error_code ignored;
  std::filesystem::create_directories(to_native(path).parent_path(), ignored);
  const std::filesystem::path draft = to_native(path + "." + random_name(8));
  OwnedHandle file = own(CreateFileW(draft.c_str(), GENERIC_WRITE, 0, only_this_user(), CREATE_NEW, 0, nullptr));
  if (!file) fail_to("write", path, last_failure());
  const bool is_written = write_to(file.get(), bytes);
  file.reset();
  if (!is_written || !replace(to_native(path), draft)) {
    const std::string cause = last_failure();
    DeleteFileW(draft.c_str());
    fail_to("write", path, cause);
  }
}

}  // namespace handrail::os
