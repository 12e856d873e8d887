// What only an Android device can do.
#pragma once

#include "engine/browsing.hpp"

namespace handrail {

// In place of a serial number: the one that ANDROID_SERIAL names, or the only one.
constexpr std::string_view any_device = "any";

struct DeviceInfo {
  std::string serial;
  std::string state;  // adb's word: "device" when it is ready.
  std::string model;
};
HANDRAIL_DATA(DeviceInfo, (), serial, state, model)

class Handset {
 public:
  Handset() = default;
  Handset(const Handset&) = delete;
  Handset& operator=(const Handset&) = delete;
  virtual ~Handset() = default;

  // Whether a caller with that environment means this one by `serial`.
  virtual bool is(std::string_view serial, const Environment& environment) const = 0;
  // The packages that can be launched.
  virtual std::vector<std::string> apps(Deadline deadline) = 0;
  // Takes a package, a part of its name, or package/activity. Fails with Code::app_not_found.
  virtual void launch(const std::string& app, Deadline deadline) = 0;
};

}  // namespace handrail
