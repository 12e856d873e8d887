// The latest reading of a target's windows, and the common tree that is made of it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>
#include <list>

#include "backends/desktop/platform.hpp"

namespace handrail::desktop {

struct Surface {
  Window window;
  Widget root;
};

struct Source {
  const Widget* widget = nullptr;  // Null for an application.
  const Surface* surface = nullptr;
};

class Scene {
 public:
  // With an empty `window`, all of the application.
  Scene(Platform& platform, AppInfo app, std::string window)
      : platform_(platform), app_(std::move(app)), window_(std::move(window)) {}

  // Fails with Code::app_not_found or Code::window_not_found.
  std::list<Surface> read(bool with_hidden, Deadline deadline) const;
  Tree capture(const CaptureOptions& options, Deadline deadline);
  // Whether anything reads differently from `digest`, which is then brought up to date.
  bool has_changed(Hash& digest, Deadline deadline) const;

  // These are of the latest capture.
  Source source_of(Handle handle) const;
  // The one that keys are for when no element is named: a modal dialog, else the active window, else the first.
  const Surface& front() const;
  const std::list<Surface>& surfaces() const { return surfaces_; }
  // All of the application's, also those outside the target.
  const std::vector<Window>& windows() const { return windows_; }
  Hash digest() const { return digest_; }

  Platform& platform() const { return platform_; }
  const AppInfo& app() const { return app_; }
  bool is_one_window() const { return !window_.empty(); }
  bool covers(const Window& window) const {
    return window_.empty() || window.info.id == window_ || window.kind == Window::Kind::popup;
  }

  // Of password fields that cannot be read back: whether what was last written to each was not empty.
  boost::unordered_flat_map<Hash, bool> written_secrets;

 private:
  class Shaper;
  // Each window is a document, so that a ref never passes from one to another.
  struct Numbers {
    std::uint32_t document = new_document_number();
    std::uint32_t last = 0;
    boost::unordered_flat_map<Hash, std::uint32_t> by_key{};
  };

  std::list<Surface> read(const std::vector<Window>& windows, bool with_hidden, Deadline deadline) const;

  Platform& platform_;
  AppInfo app_;
  std::string window_;
  Handle root_{new_document_number(), 1};
  std::vector<Window> windows_;
  std::list<Surface> surfaces_;
  std::map<std::string, Numbers> numbers_;
  boost::unordered_flat_map<std::uint64_t, Source> sources_;
  Hash digest_ = 0;
};

}  // namespace handrail::desktop
