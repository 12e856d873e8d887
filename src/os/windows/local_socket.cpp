// A named pipe. Those share one space of names, so its name is random, and is left in a file of the private folder.
#include "os/local_socket.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "os/files.hpp"
#include "os/system.hpp"
#include "os/windows/pipe.hpp"
#include "os/windows/user.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

// An elevated daemon is a second one, for elevated callers alone.
std::string file_in(const std::string& folder, std::string_view ending) {
  return fmt::format("{}/daemon{}.{}", folder, is_elevated() ? "-elevated" : "", ending);
}

std::string name_in(const std::string& path) {
  try {
    return read_file(path);
  } catch (const Error&) {
    return "";
  }
}

// Each client takes an instance of the pipe, so one is always kept waiting for the next.
class Door : public Resource {
 public:
  ~Door() override {
    DWORD count = 0;
    if (waiting_ && CancelIoEx(waiting_.get(), &call_) != 0) GetOverlappedResult(waiting_.get(), &call_, &count, TRUE);
  }

  const std::string& name() const { return name_; }

  bool open(DWORD flags = 0) {
    waiting_ = create_pipe(name_, PIPE_ACCESS_DUPLEX | flags, PIPE_TYPE_MESSAGE | PIPE_READMODE_MESSAGE);
    if (!waiting_) return false;
    ResetEvent(has_client_.get());
    call_ = call_that_sets(has_client_);
    // It fails at once if a client has already come, or come and gone.
    if (ConnectNamedPipe(waiting_.get(), &call_) != 0 || GetLastError() != ERROR_IO_PENDING)
      SetEvent(has_client_.get());
    return true;
  }

  Stream accept(Deadline deadline) {
    if (!waiting_ && !open()) deadline.await();
    if (!waiting_ || !await_signal({has_client_.get(), is_closed_.get()}, deadline) || is_signalled(is_closed_.get()))
      return {};
    OwnedHandle connected = std::move(waiting_);
    open();
    ULONG client = 0;
    if (is_elevated() && (GetNamedPipeClientProcessId(connected.get(), &client) == 0 || !runs_as_this_user(client)))
      return {};
    return message_stream(std::move(connected));
  }

  void stop_reading() override { SetEvent(is_closed_.get()); }

 private:
  const std::string name_ = new_pipe_name();
  const OwnedHandle has_client_ = new_event();
  const OwnedHandle is_closed_ = new_event();
  OwnedHandle waiting_;
  OVERLAPPED call_{};
};

}  // namespace

Stream connect_local(const std::string& folder) {
  const std::wstring name = widen(name_in(file_in(folder, "pipe")));
  if (name.empty()) return {};
  for (const Deadline timeout(Millis(5000)); !timeout.passed(); WaitNamedPipeW(name.c_str(), 100)) {
    OwnedHandle pipe =
        own(CreateFileW(name.c_str(), GENERIC_READ | GENERIC_WRITE, 0, nullptr, OPEN_EXISTING,
                        FILE_FLAG_OVERLAPPED | SECURITY_SQOS_PRESENT | SECURITY_IDENTIFICATION, nullptr));
    if (!pipe && GetLastError() == ERROR_PIPE_BUSY) continue;
    // Anyone can take the name of a daemon that was killed.
    if (!pipe || !belongs_to_this_user(pipe.get())) break;
    DWORD mode = PIPE_READMODE_MESSAGE;
    SetNamedPipeHandleState(pipe.get(), &mode, nullptr, nullptr);
    return message_stream(std::move(pipe));
  }
  return {};
}

std::optional<Listener> Listener::claim(const std::string& folder) {
  Listener listener;
  listener.path_ = file_in(folder, "pipe");
  // Not sharing it is the lock.
  listener.lock_ = blocking_stream(own(CreateFileW(to_native(file_in(folder, "lock")).c_str(), GENERIC_WRITE,
                                                   FILE_SHARE_DELETE, nullptr, OPEN_ALWAYS, 0, nullptr)));
  if (!listener.lock_.is_open() && GetLastError() == ERROR_SHARING_VIOLATION) return std::nullopt;
  const auto door = listener.lock_.is_open() ? std::make_shared<Door>() : nullptr;
  if (!door || !door->open(FILE_FLAG_FIRST_PIPE_INSTANCE)) {
    throw Error(Code::daemon_error, fmt::format("Cannot listen in {}: {}", printable(folder), last_failure()),
                "Set HANDRAIL_HOME to a folder on a local disk.");
  }
  write_file(listener.path_, door->name());
  listener.socket_ = stream_of(door);
  return listener;
}

Stream Listener::accept(Deadline deadline) const { return resource_as<Door>(socket_)->accept(deadline); }

bool Listener::is_reachable() const { return name_in(path_) == resource_as<Door>(socket_)->name(); }

void Listener::close() const {
  if (is_reachable()) DeleteFileW(to_native(path_).c_str());
  socket_.stop_reading();
}

}  // namespace handrail::os
