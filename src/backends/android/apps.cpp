#include "backends/android/apps.hpp"

#include "base/text.hpp"

namespace handrail::android {
namespace {

constexpr auto main_action = "android.intent.action.MAIN";
constexpr auto launcher_category = "android.intent.category.LAUNCHER";

[[noreturn]] void reject_app(const std::string& app, const std::string& output = "") {
  throw Error(Code::app_not_found,
              fmt::format("The device cannot launch {}{}", quote_brief(app),
                          output.empty() ? "" : ": " + quote_brief(collapse_space(output), 300)),
              "`apps` lists its packages. For the desktop, use another --session.");
}

std::string activity_of(const std::map<std::string, std::string>& apps, const std::string& app) {
  if (const auto whole = apps.find(app); whole != apps.end()) return whole->second;
  std::vector<std::string> fitting;
  for (const auto& entry : apps) {
    if (contains("." + ascii_lower(entry.first) + ".", "." + ascii_lower(app) + ".")) fitting.push_back(entry.first);
  }
  if (fitting.empty()) reject_app(app);
  if (fitting.size() > 1)
    throw Error(Code::ambiguous_target, fmt::format("{} fits {} packages", quote_brief(app), fitting.size()),
                fmt::format("Pass one of {}.", printable(abbreviate(join(fitting, ", "), 600))));
  return apps.at(fitting[0]);
}

}  // namespace

std::map<std::string, std::string> launchable_apps(const Device& device, Deadline deadline) {
  const std::string listing =
      device
          .run({"cmd", "package", "query-activities", "--brief", "-a", main_action, "-c", launcher_category}, deadline)
          .output;
  std::map<std::string, std::string> apps;
  for (const std::string_view line : split(listing, '\n')) {
    const std::string_view name = trim(line);
    const std::size_t slash = name.find('/');
    if (slash != 0 && slash != std::string_view::npos && !contains(name, " "))
      apps.emplace(name.substr(0, slash), name);
  }
  return apps;
}

std::string launch_app(const Device& device, const std::string& app, Deadline deadline) {
  if (app.empty() || app.starts_with('-') || app.find('\0') != std::string::npos) reject_app(app);
  std::vector<std::string> command{"am", "start", "-W", "-n", app};
  std::string activity = app;
  if (!contains(app, "/")) {
    const auto apps = launchable_apps(device, deadline);
    if (apps.empty()) {
      command = {"monkey", "-p", app, "-c", launcher_category, "1"};
    } else {
      command.back() = activity = activity_of(apps, app);
      command.insert(command.end(), {"-a", main_action, "-c", launcher_category});
    }
  }
  // Both may end with status 0 whatever happens.
  const auto [output, status] = device.run(command, deadline);
  for (const std::string_view sign : {"Error:", "Error type", "Exception:", "monkey aborted"}) {
    if (status != 0 || contains(output, sign)) reject_app(app, output);
  }
  return activity.substr(0, activity.find('/'));
}

}  // namespace handrail::android
