#include "backends/android/tasks.hpp"

#include <algorithm>
#include <array>

#include "backends/android/apps.hpp"
#include "backends/android/backend.hpp"
#include "base/text.hpp"

namespace handrail::android {
namespace {

constexpr auto view_action = "android.intent.action.VIEW";
constexpr Millis change_timeout{4000};

std::string_view between(std::string_view text, std::string_view lead, const char* ends) {
  if (!contains(text, lead)) return "";
  text.remove_prefix(text.find(lead) + lead.size());
  return text.substr(0, text.find_first_of(ends));
}

std::vector<Task> tasks_of(const Device& device, Deadline deadline) {
  const auto [output, status] = device.run({"am", "stack", "list"}, deadline);
  std::vector<Task> tasks = parse_tasks(output);
  if (tasks.empty())
    throw Error(Code::action_not_supported, "The device does not list its tasks: " + quote_brief(trim(output)),
                "Use a session with `device`, which reads the whole screen.");
  return tasks;
}

class Tasks : public Desktop {
 public:
  explicit Tasks(std::shared_ptr<Device> device) : device_(std::move(device)) {}

  bool serves(const Environment& environment) override {
    return Adb(environment).address() == device_->adb().address();
  }
  std::string name() const override { return device_->serial(); }

  std::vector<AppInfo> apps(Deadline deadline) override {
    std::vector<AppInfo> all;
    for (const WindowInfo& window : windows("", deadline)) {
      if (std::ranges::count(all, window.app_id, &AppInfo::id) == 0)
        all.push_back({.name = window.app, .pid = window.pid, .id = window.app_id});
      ++std::ranges::find(all, window.app_id, &AppInfo::id)->windows;
    }
    return all;
  }

  std::vector<WindowInfo> windows(const std::string& app, Deadline deadline) override {
    const std::vector<Task> tasks = tasks_of(*device_, deadline);
    const auto front = std::ranges::find_if(tasks, [](const Task& task) { return task.is_visible && !task.is_pinned; });
    const std::string processes = device_->run({"ps", "-A", "-o", "PID,NAME"}, deadline).output;
    std::vector<WindowInfo> all;
    for (auto task = tasks.begin(); task != tasks.end(); ++task) {
      if (!app.empty() && task->package != app) continue;
      all.push_back({task->id, task->package, task->package, process_of(task->package, processes), task->box,
                     task == front, task->package, task->is_visible, static_cast<int>(tasks.end() - task)});
    }
    return all;
  }

  std::vector<InstalledApp> installed(Deadline deadline) override {
    std::vector<InstalledApp> all;
    for (const auto& entry : launchable_apps(*device_, deadline)) all.push_back({entry.first, entry.first});
    return all;
  }

  InstalledApp default_browser(Deadline deadline) override {
    const std::string output =
        device_->run({"cmd", "package", "resolve-activity", "--brief", "-a", view_action, "-d", "http://"}, deadline)
            .output;
    const std::string_view activity = trim(split(trim(output), '\n').back());
    const std::string package(activity.substr(0, activity.find('/')));
    // The system's own activity is the chooser that asks which browser to use.
    if (!contains(activity, "/") || package == "android")
      throw Error(Code::app_not_found, "The device has no default browser",
                  "Choose one in its settings, or name its package.");
    return {package, package};
  }

  DesktopTarget launch(const Launching& launching, Deadline deadline) override {
    const std::string package = launch_app(*device_, launching.program, deadline);
    for (const std::string& url : launching.arguments) {
      const auto [output, status] =
          device_->run({"am", "start", "-W", "-a", view_action, "-d", url, "-p", package}, deadline);
      if (status != 0 || contains(output, "Error"))
        throw Error(Code::action_failed,
                    fmt::format("{} does not open {}: {}", printable(package), quote_brief(url),
                                quote_brief(collapse_space(output), 300)),
                    "Pass an address that it takes, or none.");
    }
    if (!await([&](const Task& task) { return task.package == package; }, true, deadline))
      throw Error(Code::action_failed, printable(package) + " was started, but has no task",
                  "It may have crashed: see `adb logcat`.");
    return {package};
  }

  DesktopTarget resolve(const DesktopQuery& query, Deadline deadline) override {
    if (query.window.empty()) return {query.app};
    return {task_numbered(*device_, query.window, deadline).package, query.window};
  }

  std::unique_ptr<Backend> bind(const DesktopTarget& target, Deadline /*deadline*/) override {
    return make_backend(device_, target.window);
  }

  void change_window(const std::string& id, const WindowChange& change, Deadline deadline) override {
    const Task task = task_numbered(*device_, id, deadline);
    if (change.kind != WindowChange::Kind::focus && change.kind != WindowChange::Kind::restore)
      throw Error(Code::action_not_supported, "An Android task can only be brought to the front",
                  "Focus another one, or close its application.");
    if (!task.is_visible) launch_app(*device_, task.package, deadline);
    if (!await([&](const Task& each) { return each.id == id && each.is_visible; }, true, deadline))
      throw Error(Code::action_failed, printable(task.package) + " did not bring that task to the front",
                  "Use the task that it shows now.");
  }

  AppInfo quit(const std::string& app, bool /*by_force*/, Deadline deadline) override {
    device_->run({"am", "force-stop", app}, deadline);
    if (!await([&](const Task& task) { return task.package == app; }, false, deadline))
      throw Error(Code::action_failed, printable(app) + " was stopped, but still has a task",
                  "The system restarts some, such as the home screen.");
    return {.name = app, .id = app};
  }

 private:
  // 0 if it has none: a task outlives its process.
  static int process_of(std::string_view package, std::string_view listing) {
    for (const std::string_view line : split(listing, '\n')) {
      const std::string words = collapse_space(line);
      if (words.substr(words.find(' ') + 1) == package)
        return static_cast<int>(parse_integer(words.substr(0, words.find(' '))).value_or(0));
    }
    return 0;
  }

  bool await(const std::function<bool(const Task&)>& fits, bool exists, Deadline deadline) {
    const auto holds = [&] { return std::ranges::any_of(tasks_of(*device_, deadline), fits) == exists; };
    return deadline.reserving(change_timeout).within(change_timeout).poll(poll_interval, holds);
  }

  std::shared_ptr<Device> device_;
};

std::optional<Rect> box_in(std::string_view line) {
  const std::string numbers = replaced(between(line, "bounds=[", " \r"), "][", ",");
  const std::vector<std::string_view> parts = split(std::string_view(numbers).substr(0, numbers.find(']')), ',');
  std::array<int, 4> edges{};
  if (parts.size() != edges.size()) return std::nullopt;
  for (std::size_t at = 0; at < edges.size(); ++at)
    edges[at] = static_cast<int>(std::clamp(parse_integer(parts[at]).value_or(0), -1'000'000LL, 1'000'000LL));
  return Rect{edges[0], edges[1], edges[2] - edges[0], edges[3] - edges[1]};
}

}  // namespace

std::vector<Task> parse_tasks(std::string_view listing) {
  std::vector<Task> tasks;
  std::ptrdiff_t group = 0;
  bool is_pinned = false;
  for (const std::string_view line : split(listing, '\n')) {
    if (contains(line, "Task id=") || contains(line, "Stack id=")) {
      group = std::ssize(tasks);
      is_pinned = false;
    }
    is_pinned = is_pinned || contains(line, "mWindowingMode=pinned");
    const std::string_view activity = between(line, ": ", " \r");
    if (!trim(line).starts_with("taskId=") || !contains(activity, "/")) continue;
    Task task{std::string(between(line, "taskId=", ":")),
              std::string(activity.substr(0, activity.find('/'))),
              std::string(between(line, "topActivity=ComponentInfo{", "/")),
              box_in(line),
              contains(line, "visible=true"),
              is_pinned};
    // A group lists its tasks from the back, and each line has the last one's values.
    if (group < std::ssize(tasks)) {
      Task& behind = tasks[static_cast<std::size_t>(group)];
      behind.top_package = behind.package;
      behind.is_visible = behind.is_visible && behind.box != task.box;
    }
    tasks.insert(tasks.begin() + group, std::move(task));
  }
  return tasks;
}

Task task_numbered(const Device& device, const std::string& id, Deadline deadline) {
  const std::vector<Task> tasks = tasks_of(device, deadline);
  const auto found = std::ranges::find(tasks, id, &Task::id);
  if (found == tasks.end()) throw Error(Code::window_not_found, "The task has closed", "Open its application again.");
  return *found;
}

std::unique_ptr<Desktop> make_tasks(const std::string& endpoint, const Environment& environment, Deadline deadline) {
  const Adb adb(environment);
  if (contains(endpoint, ":")) adb.reach(endpoint, deadline);
  return std::make_unique<Tasks>(Device::find(adb, endpoint, deadline));
}

}  // namespace handrail::android
