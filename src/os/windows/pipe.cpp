#include "os/windows/pipe.hpp"

#include <array>
#include <mutex>

#include "base/error.hpp"
#include "os/windows/user.hpp"
#include "os/windows/wide.hpp"

namespace handrail::os {
namespace {

constexpr DWORD chunk_bytes = 65536;

// A pipe cannot be asked to wait for input without reading it, so one read is kept under way, into `chunk_`.
class Pipe : public Resource {
 public:
  // Without `output`, `input` carries messages both ways.
  Pipe(OwnedHandle input, OwnedHandle output)
      : input_(std::move(input)), output_(std::move(output)), has_messages_(!output_) {}

  ~Pipe() override {
    DWORD count = 0;
    if (state_ != State::reading) return;
    CancelIoEx(input_.get(), &read_);
    GetOverlappedResult(input_.get(), &read_, &count, TRUE);
  }

  bool await_input(Deadline deadline) override {
    while (!is_ready()) {
      if (!await_signal({has_read_.get(), stopped_reading_.get()}, deadline)) return false;
    }
    return true;
  }

  Transfer read(std::string& buffer, Deadline deadline) override {
    if (!await_input(deadline)) return Transfer::timed_out;
    const std::scoped_lock lock(reading_);
    if (state_ != State::filled) return Transfer::closed;
    buffer.append(chunk_.data(), filled_);
    state_ = State::idle;
    return Transfer::done;
  }

  bool has_hung_up() override {
    if (!is_ready()) return false;
    const std::scoped_lock lock(reading_);
    return state_ != State::filled || PeekNamedPipe(input_.get(), nullptr, 0, nullptr, nullptr, nullptr) == 0;
  }

  Transfer write(std::string_view bytes, Deadline deadline) override {
    const std::scoped_lock lock(writing_);
    for (; !bytes.empty(); bytes.remove_prefix(std::min<std::size_t>(bytes.size(), chunk_bytes))) {
      if (is_signalled(stopped_writing_.get())) return Transfer::closed;
      const Transfer result = send(bytes.substr(0, chunk_bytes), deadline, stopped_writing_.get());
      if (result != Transfer::done) return result;
    }
    return Transfer::done;
  }

  void stop_reading() override { SetEvent(stopped_reading_.get()); }

  void stop_writing() override {
    SetEvent(stopped_writing_.get());
    const std::scoped_lock lock(writing_);
    if (has_messages_) send("", Deadline(Millis(1000)), stopped_reading_.get());
    output_.reset();
  }

 private:
  enum class State : std::uint8_t { idle, reading, filled, ended };

  // Whether read() would not wait. If it would, a read is under way.
  bool is_ready() {
    const std::scoped_lock lock(reading_);
    while (state_ == State::idle || state_ == State::reading) {
      if (state_ == State::idle && !start_read()) break;
      const DWORD failure = GetOverlappedResult(input_.get(), &read_, &filled_, FALSE) != 0 ? 0 : GetLastError();
      if (failure == ERROR_IO_INCOMPLETE) return is_signalled(stopped_reading_.get());
      if (filled_ > 0 && (failure == 0 || failure == ERROR_MORE_DATA)) {
        state_ = State::filled;
      } else {
        // A read is aborted when the thread that started it ends.
        const bool goes_on = failure == ERROR_OPERATION_ABORTED || (failure == 0 && !has_messages_);
        state_ = goes_on ? State::idle : State::ended;
      }
    }
    return true;
  }

  bool start_read() {
    read_ = call_that_sets(has_read_);
    const bool has_started = ReadFile(input_.get(), chunk_.data(), chunk_bytes, nullptr, &read_) != 0 ||
                             GetLastError() == ERROR_IO_PENDING || GetLastError() == ERROR_MORE_DATA;
    state_ = has_started ? State::reading : State::ended;
    return has_started;
  }

  Transfer send(std::string_view bytes, Deadline deadline, HANDLE give_up) {
    const HANDLE pipe = has_messages_ ? input_.get() : output_.get();
    OVERLAPPED call = call_that_sets(has_written_);
    if (WriteFile(pipe, bytes.data(), static_cast<DWORD>(bytes.size()), nullptr, &call) != 0) return Transfer::done;
    if (GetLastError() != ERROR_IO_PENDING) return Transfer::closed;
    const bool is_in_time = await_signal({has_written_.get(), give_up}, deadline);
    if (!is_signalled(has_written_.get())) CancelIoEx(pipe, &call);
    DWORD count = 0;
    if (GetOverlappedResult(pipe, &call, &count, TRUE) != 0) return Transfer::done;
    return is_in_time ? Transfer::closed : Transfer::timed_out;
  }

  OwnedHandle input_;
  OwnedHandle output_;
  const bool has_messages_;
  const OwnedHandle has_read_ = new_event();
  const OwnedHandle has_written_ = new_event();
  const OwnedHandle stopped_reading_ = new_event();
  const OwnedHandle stopped_writing_ = new_event();
  std::mutex reading_;
  std::mutex writing_;
  State state_ = State::idle;
  OVERLAPPED read_{};
  DWORD filled_ = 0;
  std::array<char, chunk_bytes> chunk_;
};

OwnedHandle connected_pipe(DWORD direction, DWORD far_access, OwnedHandle& far_end) {
  const std::string name = new_pipe_name();
  OwnedHandle pipe = create_pipe(name, direction | FILE_FLAG_FIRST_PIPE_INSTANCE, PIPE_TYPE_BYTE);
  if (pipe) far_end = own(CreateFileW(widen(name).c_str(), far_access, 0, nullptr, OPEN_EXISTING, 0, nullptr));
  if (!far_end)
    throw Error(Code::limit_exceeded, "Cannot open a pipe: " + last_failure(), "Close some sessions, then retry.");
  return pipe;
}

}  // namespace

std::string new_pipe_name() { return R"(\\.\pipe\handrail-)" + random_name(26); }

OwnedHandle create_pipe(const std::string& name, DWORD open_mode, DWORD pipe_mode) {
  return own(CreateNamedPipeW(widen(name).c_str(), open_mode | FILE_FLAG_OVERLAPPED,
                              pipe_mode | PIPE_REJECT_REMOTE_CLIENTS, PIPE_UNLIMITED_INSTANCES, chunk_bytes,
                              chunk_bytes, 0, only_this_user()));
}

Stream message_stream(OwnedHandle pipe) { return stream_of(std::make_shared<Pipe>(std::move(pipe), nullptr)); }

std::pair<Stream, Stream> stream_pair() {
  auto theirs = std::make_shared<ChildEnds>();
  OwnedHandle input = connected_pipe(PIPE_ACCESS_INBOUND, GENERIC_WRITE | FILE_READ_ATTRIBUTES, theirs->output);
  OwnedHandle output = connected_pipe(PIPE_ACCESS_OUTBOUND, GENERIC_READ | FILE_WRITE_ATTRIBUTES, theirs->input);
  return {stream_of(std::make_shared<Pipe>(std::move(input), std::move(output))), stream_of(std::move(theirs))};
}

}  // namespace handrail::os
