#include "os/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>

#include "os/system.hpp"

namespace handrail::os {

std::string usual_home(const Environment& environment) {
  if (const std::string state = setting(environment, "XDG_STATE_HOME"); !state.empty()) return state + "/handrail";
  if (const std::string user = setting(environment, "HOME"); !user.empty()) return user + "/.local/state/handrail";
  return fmt::format("/tmp/handrail-{}", geteuid());
}

bool create_private_folder(const std::string& path) { return mkdir(path.c_str(), 0700) == 0 || errno == EEXIST; }

bool keep_private(const std::string& folder) {
  struct stat status{};
  if (lstat(folder.c_str(), &status) != 0 || status.st_uid != geteuid()) return false;
  if ((status.st_mode & 0077) != 0) chmod(folder.c_str(), 0700);
  return true;
}

std::string unique_folder(const std::string& parent) {
  std::string path = fmt::format("{}/{}-XXXXXX", parent, getpid());
  if (mkdtemp(path.data()) == nullptr) fail_to("create a folder in", parent, last_failure());
  return path;
}

Stream open_regular(const std::string& path, std::size_t& size) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  Stream file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file.is_open() || fstat(file.descriptor(), &status) != 0) fail_to("read", path, last_failure());
  if (!S_ISREG(status.st_mode)) fail_to("read", path, "it is not a regular file");
  size = static_cast<std::size_t>(status.st_size);
  return file;
}

void write_file(const std::string& path, std::string_view bytes) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) fail_to("write", path, "it is not a regular file");
  std::error_code ignored;
  std::filesystem::create_directories(std::filesystem::path(path).parent_path(), ignored);
  std::string draft = path + ".XXXXXX";
  const Stream file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.is_open()) fail_to("write", path, last_failure());
  if (file.write(bytes, Deadline(Millis(10'000))) != Transfer::done || rename(draft.c_str(), path.c_str()) != 0) {
    const std::string cause = last_failure();
    unlink(draft.c_str());
    fail_to("write", path, cause);
  }
}

}  // namespace handrail::os
