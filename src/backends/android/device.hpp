// One Android device. Android admits one testing tool at a time, so all sessions share it, and take turns.
#pragma once

#include <mutex>

#include "backends/android/adb.hpp"
#include "backends/android/link.hpp"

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

  // The rest needs the turn.
  std::unique_lock<std::timed_mutex> take_turn(Deadline deadline);
  // Connects anew if the device has been away.
  Link& link(Deadline deadline);
  void disconnect() { link_.reset(); }
  // Why the link is not the agent.
  const std::string& lack() const { return lack_; }

 private:
  Adb adb_;
  std::string serial_;
  std::timed_mutex turn_;
  std::unique_ptr<Link> link_;
  std::string lack_;
};

// `uiautomator dump` and `input`: a second or more for each look, and touches only.
std::unique_ptr<Link> make_fallback(const Device& device);

}  // namespace handrail::android
