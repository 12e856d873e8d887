// An open pipe, socket or file, read and written with deadlines.
#pragma once

#include <cstdint>
#include <span>
#include <string>

#include <string_view>
#include <utility>

#include "base/deadline.hpp"

namespace handrail::os {

enum class Transfer : std::uint8_t { done, closed, timed_out };

class Stream {
 public:
  Stream() = default;
  // Takes ownership. For deadlines to hold, the descriptor must not block.
  explicit Stream(int descriptor) : descriptor_(descriptor) {}
  Stream(Stream&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  Stream& operator=(Stream&& other) noexcept;
  Stream(const Stream&) = delete;
  Stream& operator=(const Stream&) = delete;
  ~Stream();

  bool is_open() const { return descriptor_ >= 0; }
  int descriptor() const { return descriptor_; }

  // Appends whatever arrives next.
  Transfer read(std::string& buffer, Deadline deadline) const;
  Transfer write(std::string_view bytes, Deadline deadline) const;
  bool await_input(Deadline deadline) const;
  bool await_output(Deadline deadline) const;

  // For sockets. Ending the reading direction wakes a thread that is reading.
  bool has_hung_up() const;
  void shut_down() const;
  void stop_reading() const;
  void stop_writing() const;

 private:
  int descriptor_ = -1;
};

// Waits until any of these descriptors, which are a library's, is ready for the poll() events beside it.
void await_any(std::span<const std::pair<int, int>> descriptors, Deadline deadline);

// These may block.
Stream standard_input();
Stream standard_output();

// Two connected sockets. The first does not block; the second does, for a child process.
std::pair<Stream, Stream> stream_pair();

// Makes a write to a closed peer an error instead of the end of the process.
void survive_broken_pipes();

// The cause of the last failed system call, in words.
std::string last_failure();

}  // namespace handrail::os
