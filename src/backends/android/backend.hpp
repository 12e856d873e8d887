// Android devices, and dumps of their screens.
#pragma once

#include "engine/android.hpp"

namespace handrail::android {

class Device;

std::vector<DeviceInfo> list_devices(const Environment& environment, Deadline deadline);
std::unique_ptr<Backend> make_backend(const std::string& serial, const Environment& environment, Deadline deadline);
// For the windows of one task; with none, for the whole screen.
std::unique_ptr<Backend> make_backend(std::shared_ptr<Device> device, std::string task);
std::vector<Diagnostic> diagnose(const Environment& environment);

}  // namespace handrail::android
