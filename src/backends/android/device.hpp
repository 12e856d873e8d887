// One Android device. Android allows one UI automation client at a time, so all sessions share it under a lock.
#pragma once

#include <mutex>

#include "backends/android/adb.hpp"
#include "backends/android/transport.hpp"

namespace handrail::android {

class Device {
 public:
  // Fails as Adb::require() does.
  static std::shared_ptr<Device> find(const Adb& adb, const std::string& serial, Deadline deadline);
  Device(Adb adb, std::string serial) : adb_(std::move(adb)), serial_(std::move(serial)) {}

  const Adb& adb() const { return adb_; }
  const std::string& serial() const { return serial_; }

  // What a command prints, errors included, and how it ends where the device says.
  struct Result {
    std::string output;
    int status = 0;
  };
  Result run(const std::vector<std::string>& command, Deadline deadline) const;
  // As run(), on a terminal that passes bytes as they are.
  std::string output_of(std::string_view command, Deadline deadline) const;

  // The methods below need this lock.
  std::unique_lock<std::timed_mutex> acquire(Deadline deadline);
  // Connects anew if the device has been away.
  Transport& transport(Deadline deadline);
  void disconnect() { transport_.reset(); }
  // Why the agent is not in use.
  const std::string& agent_error() const { return agent_error_; }

 private:
  Adb adb_;
  std::string serial_;
  std::timed_mutex mutex_;
  std::unique_ptr<Transport> transport_;
  std::string agent_error_;
};

// `uiautomator dump` and `input`: a second or more for each capture, and no accessibility actions.
std::unique_ptr<Transport> make_fallback(const Device& device);

}  // namespace handrail::android
