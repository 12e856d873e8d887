// Android devices, and dumps of their screens.
#pragma once

#include "engine/handset.hpp"

namespace handrail::android {

std::vector<DeviceInfo> list_devices(const Environment& environment, Deadline deadline);
std::unique_ptr<Backend> make_backend(const std::string& serial, const Environment& environment, Deadline deadline);
std::vector<Check> diagnose(const Environment& environment);

}  // namespace handrail::android
