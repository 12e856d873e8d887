// Listing and starting a device's applications.
#pragma once

#include "backends/android/device.hpp"

namespace handrail::android {

// Each package that the home screen would offer, with its activity as `am` names it. None before Android 7.
std::map<std::string, std::string> launchable_apps(const Device& device, Deadline deadline);

// As AndroidDevice::launch(). Returns the package.
std::string launch_app(const Device& device, const std::string& app, Deadline deadline);

}  // namespace handrail::android
