// A client of the adb server's socket.
#pragma once

#include "engine/android.hpp"
#include "os/stream.hpp"

namespace handrail::android {

constexpr std::size_t max_reply_bytes = std::size_t{64} << 20;

// One connection, which serves one service. Fails with Code::target_gone when it ends early, or with Code::timeout.
class Channel {
 public:
  Channel(os::Stream stream, std::string peer) : stream_(std::move(stream)), peer_(std::move(peer)) {}

  void write(std::string_view bytes, Deadline deadline);
  // The next bytes, which stay to be taken.
  std::string_view peek(std::size_t count, Deadline deadline);
  std::string take(std::size_t count, Deadline deadline);
  std::string take_all(Deadline deadline);
  bool has_ended() const { return stream_.has_hung_up(); }

 private:
  bool read_more(Deadline deadline);
  [[noreturn]] void fail(os::Transfer how) const;

  os::Stream stream_;
  std::string peer_;
  std::string buffer_;
};

// A command with its input and its outputs apart. A time-out loses nothing.
class Shell {
 public:
  explicit Shell(Channel channel) : channel_(std::move(channel)) {}

  void write(std::string_view bytes, Deadline deadline);
  // Adds to one of the members below. False once the command has ended.
  bool read(Deadline deadline);
  bool has_ended() const { return status || channel_.has_ended(); }

  std::string out;
  std::string err;
  std::optional<int> status;

 private:
  Channel channel_;
};

// For a device's shell, as one word.
std::string shell_word(std::string_view text);

// Empty if there is none.
std::string find_adb(const Environment& environment);

class Adb {
 public:
  // Takes adb's own settings from the environment. Fails with Code::invalid_args.
  explicit Adb(Environment environment);

  std::string address() const;
  std::vector<DeviceInfo> devices(Deadline deadline) const;
  // As `adb connect`. Fails with Code::device_not_found.
  void reach(const std::string& endpoint, Deadline deadline) const;
  // The serial number of a device that is ready. Else the error says what it needs.
  std::string require(std::string serial, Deadline deadline) const;

  bool has_feature(const std::string& serial, std::string_view feature, Deadline deadline) const;
  // Fails as require() does, or with Code::action_not_supported if the device refuses the service.
  Channel open(const std::string& serial, std::string_view service, Deadline deadline) const;
  // Fails with Code::action_not_supported if the device does not take it.
  void push(const std::string& serial, std::string_view bytes, const std::string& path, Deadline deadline) const;

 private:
  Channel connect(const std::string& peer, Deadline deadline) const;
  void start_server(Deadline deadline) const;
  // The reason, if the server refuses.
  std::optional<std::string> request(Channel& channel, std::string_view text, Deadline deadline) const;
  std::string take_counted(Channel& channel, Deadline deadline) const;
  [[noreturn]] void reject_foreign_server() const;

  Environment environment_;
  std::string host_ = "127.0.0.1";
  int port_ = 5037;
};

}  // namespace handrail::android
