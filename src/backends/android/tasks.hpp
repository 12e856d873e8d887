// A device's tasks, which are to its applications what windows are on a desktop.
#pragma once

#include "engine/desktop.hpp"

namespace handrail::android {

class Device;

struct Task {
  std::string id;
  std::string package;
  std::string top_package;  // Another application's activity may lie on top, such as a request for a permission.
  std::optional<Rect> box{};
  bool is_visible = false;
  bool is_pinned = false;  // In picture-in-picture mode.
};

// Of what `am stack list` prints, from the front.
std::vector<Task> parse_tasks(std::string_view listing);
// Fails with Code::window_not_found.
Task task_numbered(const Device& device, const std::string& id, Deadline deadline);

std::unique_ptr<Desktop> make_tasks(const std::string& endpoint, const Environment& environment, Deadline deadline);

}  // namespace handrail::android
