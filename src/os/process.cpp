#include "os/process.hpp"

#include <elf.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <link.h>
#include <spawn.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <memory>
#include <mutex>
#include <thread>

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::os {
namespace {

std::mutex adoption;
std::shared_ptr<const Environment> last_adopted;
thread_local std::shared_ptr<const Environment> adopted_here;

std::vector<char*> pointers_to(std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (std::string& text : strings) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

bool is_program(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode) && access(path.c_str(), X_OK) == 0;
}

int read_build_note(dl_phdr_info* program, std::size_t /*size*/, void* result) {
  const auto padded = [](std::size_t size) { return (size + 3) & ~std::size_t{3}; };
  for (const auto& segment : std::span(program->dlpi_phdr, program->dlpi_phnum)) {
    if (segment.p_type != PT_NOTE) continue;
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as integers.
    std::string_view notes(reinterpret_cast<const char*>(program->dlpi_addr + segment.p_vaddr), segment.p_memsz);
    for (ElfW(Nhdr) note{}; notes.size() >= sizeof note;) {
      std::memcpy(&note, notes.data(), sizeof note);
      notes.remove_prefix(std::min(notes.size(), sizeof note + padded(note.n_namesz)));
      for (const unsigned char byte : notes.substr(0, note.n_type == NT_GNU_BUILD_ID ? 6 : 0)) {
        *static_cast<std::string*>(result) += fmt::format("{:02x}", byte);
      }
      notes.remove_prefix(std::min(notes.size(), padded(note.n_descsz)));
    }
  }
  return 1;  // The program itself comes first.
}

}  // namespace

void adopt_environment(Environment variables) {
  const std::scoped_lock lock(adoption);
  last_adopted = adopted_here = std::make_shared<const Environment>(std::move(variables));
}

Environment environment() {
  if (const std::scoped_lock lock(adoption); last_adopted) return adopted_here ? *adopted_here : *last_adopted;
  Environment variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) variables.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  return variables;
}

std::string setting(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

std::string process_name(int process) {
  std::string name;
  std::getline(std::ifstream(fmt::format("/proc/{}/comm", process)), name);
  // The system keeps only 15 bytes of it.
  std::ifstream words(fmt::format("/proc/{}/cmdline", process));
  for (std::string word; !name.empty() && std::getline(words, word, '\0');) {
    if (std::string whole = word.substr(word.rfind('/') + 1); name.size() == 15 && whole.starts_with(name))
      return whole;
  }
  return name;
}

void kill_process(int process) {
  if (process > 1) kill(process, SIGKILL);
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

int process_id() { return getpid(); }
bool is_root() { return geteuid() == 0; }
bool is_input_a_terminal() { return isatty(STDIN_FILENO) == 1; }
bool is_error_output_a_terminal() { return isatty(STDERR_FILENO) == 1; }

std::string own_executable() {
  // A server may outlive an upgrade, and must still start a daemon of its own build.
  constexpr auto self = "/proc/self/exe";
  const std::string path = std::filesystem::read_symlink(self);
  return path.ends_with(" (deleted)") ? self : path;
}

std::string build_id() {
  std::string id;
  dl_iterate_phdr(read_build_note, &id);
  return id;
}

void on_stop_request(std::function<void()> on_stop) {
  sigset_t signals;
  sigemptyset(&signals);
  for (const int number : {SIGTERM, SIGINT, SIGHUP}) sigaddset(&signals, number);
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, on_stop = std::move(on_stop)] {
    int received = 0;
    sigwait(&signals, &received);
    on_stop();
  }).detach();
}

std::string find_program(const std::string& name, std::string_view search_path) {
  if (contains(name, "/")) return is_program(name) ? name : "";
  for (const std::string_view folder : split(search_path, ':')) {
    std::string path = fmt::format("{}/{}", folder, name);
    if (folder.starts_with('/') && is_program(path)) return path;
  }
  return "";
}

Process::Process(const Launch& launch) {
  std::vector<std::string> command = launch.command;
  const Stream* channel = launch.channel;
  Stream far_end;
  if (launch.ends_with_parent) {
    std::tie(lifeline_, far_end) = stream_pair();
    channel = &far_end;
    // The kernel's own signal for this follows the thread that started the child, and reaches no grandchild.
    command.insert(command.begin(), {"/bin/sh", "-c", R"((read -r _ <&3; kill -KILL 0) & exec "$@" 3>&- 4>&-)", "sh"});
  }
  std::vector<std::string> variables;
  variables.reserve(launch.environment.size());
  for (const auto& [name, value] : launch.environment) variables.push_back(fmt::format("{}={}", name, value));

  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  if (channel != nullptr) {
    for (const int number : {3, 4}) posix_spawn_file_actions_adddup2(&files, channel->descriptor(), number);
  }
  posix_spawn_file_actions_addopen(&files, 0, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_addopen(&files, 1, launch.log_path.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600);
  posix_spawn_file_actions_adddup2(&files, 1, 2);
  // A pipe of the caller's that stayed open in a daemon would keep the caller's reader waiting for ever.
  posix_spawn_file_actions_addclosefrom_np(&files, channel != nullptr ? 5 : 3);
  posix_spawn_file_actions_addchdir_np(&files, launch.folder.c_str());

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSID | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

  const int failure = posix_spawn(&id_, command.front().c_str(), &files, &attributes, pointers_to(command).data(),
                                  pointers_to(variables).data());
  posix_spawn_file_actions_destroy(&files);
  posix_spawnattr_destroy(&attributes);
  if (failure != 0) {
    throw Error(Code::file_error,
                fmt::format("Cannot run {}: {}", printable(command.front()), std::generic_category().message(failure)),
                "Check that it is a program for this machine.");
  }
}

Process::~Process() {
  if (id_ == 0) return;
  // Until the child is reaped its id cannot pass to anyone else, so this reaches only its group.
  kill(-id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool Process::has_failed() const {
  siginfo_t exit{};
  waitid(P_PID, static_cast<id_t>(id_), &exit, WEXITED | WNOHANG | WNOWAIT);
  return exit.si_pid != 0 && exit.si_status != 0;
}

bool Process::leads(int process) const { return process > 0 && getsid(process) == id_; }

void Process::release() {
  // A caller that lives on must not collect zombies.
  std::thread([id = std::exchange(id_, 0)] { waitpid(id, nullptr, 0); }).detach();
}

bool Process::await_exit(Deadline deadline) const {
  for (;; std::this_thread::sleep_for(Millis(2))) {
    siginfo_t exit{};
    if (waitid(P_PID, static_cast<id_t>(id_), &exit, WEXITED | WNOHANG | WNOWAIT) != 0 || exit.si_pid != 0) return true;
    if (deadline.passed()) return false;
  }
}

}  // namespace handrail::os
