// Navigation, and waiting for an action's effects.
#pragma once

#include "backends/webdriver/tabs.hpp"

namespace handrail::webdriver {

class Loads {
 public:
  Loads(Remote& remote, Frames& frames, Tabs& tabs, web::Events& events)
      : remote_(remote), frames_(frames), tabs_(tabs), events_(events) {}

  void navigate(const std::string& url, Deadline deadline);
  // 0 steps reload.
  void traverse(int steps, Deadline deadline);
  // Each returns what is still pending, or nothing.
  std::string await_load(Deadline deadline);
  std::string settle(Deadline deadline);

  void begin_action(Deadline deadline);
  void abandon_action();

  bool has_long_timer = false;

 private:
  // Sends a command that loads a page, and returns where the tab is then.
  Json load(std::string_view path, JsonObject body, const std::string& url, Deadline deadline);
  // Null if a dialog is in the way.
  Json until_loaded(Millis limit, Deadline deadline);
  std::string follow_page(Deadline deadline);
  Json await_next_document(Deadline deadline);
  std::string token_of_page(Deadline deadline);

  Remote& remote_;
  Frames& frames_;
  Tabs& tabs_;
  web::Events& events_;
  Json start_;  // Where the tab was when the action began.
  bool expects_window_ = false;
};

}  // namespace handrail::webdriver
