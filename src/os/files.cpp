#include "os/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/process.hpp"

namespace handrail::os {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view verb, const std::string& path, const std::string& cause,
                       std::string suggestion = "Check the path and its permissions.") {
  throw Error(Code::file_error, fmt::format("Cannot {} {}: {}", verb, printable(path), cause), std::move(suggestion));
}

void make_private(const std::string& path) {
  constexpr auto advice = "Set HANDRAIL_HOME to a folder of your own.";
  struct stat status{};
  if (stat(path.c_str(), &status) != 0) {
    std::error_code ignored;
    fs::create_directories(fs::path(path).parent_path(), ignored);
    if ((mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) || stat(path.c_str(), &status) != 0) {
      fail("create", path, last_failure(), advice);
    }
  }
  if (!S_ISDIR(status.st_mode)) fail("use", path, "it is not a folder", advice);
}

// A zombie still takes signals, but has no program any more.
bool has_ended(pid_t process) {
  std::error_code failure;
  static_cast<void>(fs::read_symlink(fmt::format("/proc/{}/exe", process), failure));
  return failure == std::errc::no_such_file_or_directory || kill(process, 0) != 0;
}

pid_t owner_of(std::string_view unique_folder) {
  const std::string_view name = unique_folder.substr(unique_folder.rfind('/') + 1);
  return static_cast<pid_t>(parse_integer(name.substr(0, name.find('-'))).value_or(0));
}

Stream open_regular(const std::string& path, std::size_t& size) {
  // Without O_NONBLOCK, opening a pipe would wait for a writer.
  Stream file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
  struct stat status{};
  if (!file.is_open() || fstat(file.descriptor(), &status) != 0) fail("read", path, last_failure());
  if (!S_ISREG(status.st_mode)) fail("read", path, "it is not a regular file");
  size = static_cast<std::size_t>(status.st_size);
  return file;
}

}  // namespace

std::string home_folder() {
  const auto setting = [variables = environment()](const char* name) { return os::setting(variables, name); };
  std::string home = setting("HANDRAIL_HOME");
  if (home.empty() && !setting("XDG_STATE_HOME").empty()) home = setting("XDG_STATE_HOME") + "/handrail";
  if (home.empty() && !setting("HOME").empty()) home = setting("HOME") + "/.local/state/handrail";
  if (home.empty()) home = fmt::format("/tmp/handrail-{}", geteuid());
  return home.starts_with('/') ? home : absolute_path(home, current_folder());
}

std::string private_folder(std::string_view name) {
  make_private(home_folder());
  std::string path = absolute_path(name, home_folder());
  make_private(path);
  struct stat status{};
  if (lstat(path.c_str(), &status) != 0 || status.st_uid != geteuid()) {
    fail("use", path, "it belongs to another user", "Set HANDRAIL_HOME to a folder of your own.");
  }
  if ((status.st_mode & 0077) != 0) chmod(path.c_str(), 0700);
  return path;
}

std::string timed_path(std::string_view folder, std::string_view ending) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return fmt::format("{}/{}.{}", private_folder(folder),
                     std::chrono::duration_cast<std::chrono::microseconds>(now).count(), ending);
}

void make_folder(const std::string& path) {
  std::error_code failure;
  fs::create_directories(path, failure);
  if (failure) fail("create", path, failure.message());
}

std::string unique_folder(const std::string& parent) {
  std::string path = fmt::format("{}/{}-XXXXXX", parent, getpid());
  if (mkdtemp(path.data()) == nullptr) fail("create a folder in", parent, last_failure());
  return path;
}

void remove_abandoned_folders(const std::string& parent) noexcept {
  for (const std::string& path : files_in(parent)) {
    if (owner_of(path) <= 0 || has_ended(owner_of(path))) remove_folder(path);
  }
}

void remove_unique_folders(const std::string& parent) noexcept {
  remove_abandoned_folders(parent);
  for (const std::string& path : files_in(parent)) {
    if (owner_of(path) == getpid()) remove_folder(path);
  }
  rmdir(parent.c_str());
}

void remove_folder(const std::string& path) noexcept {
  // A browser's last helpers may still be writing.
  std::error_code failure;
  for (int attempt = 0; attempt < 20; ++attempt) {
    fs::remove_all(path, failure);
    if (!failure) return;
    usleep(25'000);
  }
}

std::string current_folder() {
  std::error_code failure;
  const fs::path path = fs::current_path(failure);
  return failure ? "/" : path.string();
}

std::string absolute_path(std::string_view path, const std::string& base) {
  return (fs::path(base) / fs::path(path)).lexically_normal().string();
}

std::string relative_path(const std::string& path, const std::string& base) {
  return fs::path(path).lexically_relative(base).string();
}

std::string folder_of(const std::string& path) { return fs::path(path).parent_path().string(); }

bool exists(const std::string& path) { return access(path.c_str(), F_OK) == 0; }

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

std::vector<std::string> files_in(const std::string& folder) {
  std::vector<std::string> paths;
  std::error_code failure;
  for (fs::directory_iterator at(folder, failure); at != fs::directory_iterator(); at.increment(failure))
    paths.push_back(at->path());
  return paths;
}

std::string real_path(const std::string& path) {
  std::error_code failure;
  std::string real = fs::weakly_canonical(path, failure);
  if (real.size() > 1 && real.ends_with('/')) real.pop_back();
  return failure ? "" : real;
}

void require_readable(const std::string& path) {
  std::size_t size = 0;
  open_regular(path, size);
}

std::string read_file(const std::string& path) {
  std::size_t size = 0;
  const Stream file = open_regular(path, size);
  if (size > max_file_bytes) {
    throw Error(Code::limit_exceeded, fmt::format("{} is larger than {} MB", printable(path), max_file_bytes >> 20),
                "Pass a smaller file.");
  }
  std::string bytes;
  while (bytes.size() <= max_file_bytes && file.read(bytes, Deadline(Millis(10'000))) == Transfer::done) {
  }
  return bytes;
}

void write_file(const std::string& path, std::string_view bytes) {
  struct stat status{};
  if (stat(path.c_str(), &status) == 0 && !S_ISREG(status.st_mode)) fail("write", path, "it is not a regular file");
  std::error_code ignored;
  fs::create_directories(fs::path(path).parent_path(), ignored);
  std::string draft = path + ".XXXXXX";
  const Stream file(mkostemp(draft.data(), O_CLOEXEC));
  if (!file.is_open()) fail("write", path, last_failure());
  if (file.write(bytes, Deadline(Millis(10'000))) != Transfer::done || rename(draft.c_str(), path.c_str()) != 0) {
    const std::string cause = last_failure();
    unlink(draft.c_str());
    fail("write", path, cause);
  }
}

std::string move_beside(const std::string& path, const std::string& folder, std::string_view name) {
  const fs::path plain = fs::path(name).filename();
  std::string wanted = (fs::path(folder) / plain).string();
  for (int copy = 2; exists(wanted); ++copy) {
    wanted = fmt::format("{}/{}-{}{}", folder, plain.stem().string(), copy, plain.extension().string());
  }
  return rename(path.c_str(), wanted.c_str()) == 0 ? wanted : path;
}

}  // namespace handrail::os
