// What only a browser can do, and how back ends are made.
#pragma once

#include <map>
#include <memory>

#include "base/error.hpp"
#include "engine/backend.hpp"

namespace handrail {

struct TabInfo {
  int number = 0;  // Never reused within a browser.
  std::string title;
  std::string url;
  bool current = false;
};

class Browsing {
 public:
  Browsing() = default;
  Browsing(const Browsing&) = delete;
  Browsing& operator=(const Browsing&) = delete;
  virtual ~Browsing() = default;

  // These return once the page can be read. Each also recovers a tab that has frozen or crashed.
  virtual void navigate(const std::string& url, Deadline deadline) = 0;
  virtual void reload(Deadline deadline) = 0;
  virtual void traverse_history(int steps, Deadline deadline) = 0;

  virtual std::vector<TabInfo> tabs(Deadline deadline) = 0;
  virtual void open_tab(Deadline deadline) = 0;
  virtual void switch_tab(int number, Deadline deadline) = 0;
  virtual void close_tab(int number, Deadline deadline) = 0;

  virtual Json evaluate(const std::string& script, Deadline deadline) = 0;
  // Returns the dialog that was answered, as it was announced.
  virtual std::string answer_dialog(bool accept, const std::optional<std::string>& text, Deadline deadline) = 0;
  virtual void set_viewport(int width, int height) = 0;

  // {"cookies": […], "origins": […]}, as docs/browser.md describes.
  virtual JsonObject export_storage(Deadline deadline) = 0;
  virtual void import_storage(const Json& storage, Deadline deadline) = 0;
};

using Environment = std::map<std::string, std::string, std::less<>>;

struct BrowserOptions {
  std::string browser{};
  std::string profile{};
  std::string cdp{};
  bool headed = false;

  bool operator==(const BrowserOptions&) const = default;
};

// One line of `doctor`.
struct Check {
  std::string name;
  bool ok = true;
  std::string detail;
  std::string fix{};
  Code code = Code::internal;
};

class Backends {
 public:
  Backends() = default;
  Backends(const Backends&) = delete;
  Backends& operator=(const Backends&) = delete;
  virtual ~Backends() = default;

  // The environment is the caller's, which may be newer than the daemon's.
  virtual std::unique_ptr<Backend> browser(const BrowserOptions& options, const Environment& environment,
                                           Deadline deadline) = 0;
  virtual std::unique_ptr<Backend> saved_file(std::string_view bytes, const std::string& path) = 0;
  virtual std::vector<Check> diagnose(const Environment& environment, Deadline deadline) = 0;
};

}  // namespace handrail
