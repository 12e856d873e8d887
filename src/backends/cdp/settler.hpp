// Waits for the effects of an action or a load: timers, requests, navigations, new tabs, downloads and animations. An
// action with none of these costs no wait.
#pragma once

#include "backends/cdp/worlds.hpp"

namespace handrail::cdp {

class Settler {
 public:
  Settler(Browser& browser, Worlds& worlds) : browser_(browser), worlds_(worlds) {}

  void begin_action(Deadline deadline);
  // For the rest of a script that a dialog interrupted. Its timer tracker is still installed.
  void resume_action();
  void end_action(bool collects_errors);
  // Returns whether some are still to come.
  bool await_timers(Deadline deadline, const std::function<void()>& meanwhile = {});

  // Each returns what is still pending, or nothing.
  std::string settle(Deadline deadline);
  std::string await_load(const TabPtr& tab, Deadline deadline);
  // Of the current tab, for as long as the deadline allows.
  std::string await_any_load(Deadline deadline);

  bool has_long_timer = false;

 private:
  std::string follow_consequences(const TabPtr& tab, Deadline deadline);
  std::string await_requests(const TabPtr& tab, Clock::time_point since, Deadline deadline);
  void await_tabs_and_downloads(Deadline deadline);
  void try_next_frame(Deadline deadline);
  void intercept_choosers(bool intercepts);
  Json call_timer_tracker(std::string_view expression, Deadline deadline, const std::function<void()>& meanwhile = {});

  Browser& browser_;
  Worlds& worlds_;
  TabPtr watched_;
  Clock::time_point began_;
};

}  // namespace handrail::cdp
