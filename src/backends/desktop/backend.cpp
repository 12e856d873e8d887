#include "backends/desktop/backend.hpp"

#include <set>
#include <utility>

#include "backends/desktop/naming.hpp"
#include "backends/desktop/performer.hpp"
#include "backends/picture/canvas.hpp"
#include "base/text.hpp"

namespace handrail::desktop {
namespace {

// How long a target must read the same to count as settled, and how long one that never does gets.
constexpr Millis quiet_time{50};
constexpr Millis max_settling{1200};
constexpr Millis reading_time{2000};

class PlatformBackend : public Backend {
 public:
  PlatformBackend(std::shared_ptr<Platform> platform, AppInfo app, std::string window)
      : platform_(std::move(platform)), scene_(*platform_, std::move(app), std::move(window)) {}

  Tree capture(const CaptureOptions& options, Deadline deadline) override {
    Tree tree = scene_.capture(options, deadline);
    note_windows();
    return tree;
  }

  Outcome perform(const ActionTarget& target, const Primitive& primitive, Deadline deadline) override {
    return desktop::perform(scene_, target, primitive, deadline);
  }

  std::string settle(Deadline deadline) override {
    const Deadline patience = deadline.within(max_settling);
    for (Hash digest = 0; changes(digest, deadline).value_or(false) && !patience.passed();)
      patience.within(quiet_time).await();
    return "";
  }

  bool await_change(Deadline deadline) override {
    deadline.within(poll_interval).await();
    Hash digest = scene_.digest();
    return !deadline.is_cancelled() && changes(digest, Deadline(reading_time)).value_or(true);
  }

  std::optional<bool> holds_secret(Handle field, std::string_view text, Deadline /*deadline*/) override {
    const Widget& widget = *scene_.source_of(field).widget;
    return widget.secret_length ? holds_by_length(*widget.secret_length, utf16_length(text)) : std::nullopt;
  }

  std::string screenshot(const ScreenshotOptions& options, Deadline deadline) override {
    std::vector<Window> windows = platform_->windows(scene_.app(), deadline);
    std::erase_if(windows, [&](const Window& each) {
      return !scene_.covers(each) || each.kind == Window::Kind::menu_bar || !each.info.is_shown ||
             each.info.bounds.value_or(Rect()).empty();
    });
    if (windows.empty())
      throw Error(Code::action_failed, "The window is minimized, or on another desktop", "Run `focus` first.");
    Rect all = windows.front().info.bounds.value_or(Rect());
    for (const Window& window : windows) all = all.joined_with(window.info.bounds.value_or(all));
    Rect area = options.area.value_or(all);
    area = area.clipped_to({area.x, area.y, options.max_side, options.max_side});
    picture::Canvas canvas(area);
    for (auto window = windows.rbegin(); window != windows.rend(); ++window) {
      const Pixels pixels = platform_->picture(*window, deadline);
      canvas.paint(pixels.place, pixels.bgra, false);
    }
    for (const Mark& mark : options.marks) canvas.draw(mark);
    return canvas.png();
  }

  std::vector<Event> take_events() override { return std::exchange(events_, {}); }
  bool is_on_desktop() const override { return true; }

  std::optional<WindowInfo> front_window() override {
    const bool has_window = std::ranges::any_of(
        scene_.surfaces(), [](const Surface& each) { return each.window.kind == Window::Kind::normal; });
    return has_window ? scene_.front().window.info : WindowInfo{"", "", scene_.app().name, scene_.app().pid};
  }

 private:
  // Empty if it cannot be read, which the next capture will meet and report.
  std::optional<bool> changes(Hash& digest, Deadline deadline) const {
    try {
      return scene_.has_changed(digest, deadline.within(reading_time));
    } catch (const Error&) {
      return std::nullopt;
    }
  }

  void note_windows() {
    std::set<std::string> open;
    for (const Window& window : scene_.windows()) {
      if (window.kind != Window::Kind::normal) continue;
      open.insert(window.info.id);
      if (scene_.is_one_window() && !known_windows_.empty() && !known_windows_.contains(window.info.id))
        events_.push_back(window_opened(window.info.id, window.info.title, window.is_modal));
    }
    known_windows_ = std::move(open);
  }

  std::shared_ptr<Platform> platform_;
  Scene scene_;
  std::set<std::string> known_windows_;
  std::vector<Event> events_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::shared_ptr<Platform> platform, AppInfo app, std::string window) {
  return std::make_unique<PlatformBackend>(std::move(platform), std::move(app), std::move(window));
}

}  // namespace handrail::desktop
