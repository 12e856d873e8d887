// Which browser a session uses.
#pragma once

#include "api/context.hpp"

namespace handrail {

struct BrowserArgs : Args {
  bool headed = option("headed", "Show the browser's window.").with(is_per_run);
  Path profile = option("profile", "Keep the browser's profile in this folder.").needs(load_logins).with(is_per_run);
  std::string cdp = option("cdp", "Attach to a running browser: its port, or its http:// or ws:// address.")
                        .needs(attach_browser)
                        .with(is_per_run | is_address);
  std::string browser =
      option("browser",
             "chromium, chrome, firefox, or a program's name or path. With --webdriver, any that the server has.")
          .with(is_per_run);
  std::optional<std::string> webdriver =
      option("webdriver", "Get the browser from this WebDriver server or Selenium Grid: http[s]://[USER:KEY@]HOST.")
          .needs(attach_browser)
          .with(is_per_run | is_secret);
  std::optional<std::string> capabilities =
      option("capabilities", "For WebDriver: a JSON object, or a file that holds one.")
          .needs(run_program)
          .with(is_per_run | is_secret);

  void adjust(Traits& traits) const;
  // Fails with Code::invalid_args.
  BrowserOptions options(const std::string& folder) const;
};

// What a new browser for this request would be.
BrowserOptions chosen_browser(const Context& context, const BrowserOptions& wanted);
// The session's browser is kept unless the caller asks for one of another kind.
Browsing& ensure_browser(const Context& context, const BrowserOptions& wanted = {}, bool discards = false);

}  // namespace handrail
