// How every desktop finds the application or the window that a caller means, and what it says when it cannot.
#pragma once

#include <algorithm>

#include "engine/desktop.hpp"

namespace handrail::desktop {

// Those that fit best: by the first of the tests that any passes.
template <typename Each>
std::vector<Each> best_of(const std::vector<Each>& all, std::initializer_list<std::function<bool(const Each&)>> tests) {
  std::vector<Each> fitting;
  for (const auto& test : tests) {
    if (fitting.empty()) std::ranges::copy_if(all, std::back_inserter(fitting), test);
  }
  return fitting;
}

// Its place in `all`. Fails with Code::window_not_found or Code::ambiguous_target.
std::size_t window_meant(const std::vector<WindowInfo>& all, const std::string& query);
// The names of the first few.
std::string names_of(const std::vector<AppInfo>& apps);

[[noreturn]] void report_twins(const std::string& name, const std::vector<AppInfo>& apps);
[[noreturn]] void report_quit();
[[noreturn]] void report_unchanged(std::string_view title);
[[noreturn]] void report_still_running(std::string_view name);
[[noreturn]] void report_no_window_shown(std::string_view program);
[[noreturn]] void report_modal(std::string_view title, std::string_view id);
[[noreturn]] void reject_selector();
[[noreturn]] void reject_files();
[[noreturn]] void reject_hidden();
[[noreturn]] void reject_program(std::string_view name, bool only_installed);

// For a target that is one window, and so does not show it.
Event window_opened(const std::string& id, const std::string& title, bool is_modal);

}  // namespace handrail::desktop
