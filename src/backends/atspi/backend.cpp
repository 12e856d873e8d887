#include "backends/atspi/backend.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "backends/atspi/invoker.hpp"
#include "backends/atspi/performer.hpp"
#include "backends/atspi/reader.hpp"
#include "backends/desktop/naming.hpp"
#include "base/text.hpp"

namespace handrail::atspi {
namespace {

// How long an application must be silent to count as settled, and how long one that never is gets.
constexpr Millis quiet_time{35};
constexpr Millis max_settling{1200};
constexpr Millis repaint_time{150};

// A button that is pressed through its action first shows itself pressed, and only then does its work.
Millis press_time(Toolkit toolkit) {
  if (toolkit == Toolkit::gtk4) return Millis(270);
  return toolkit == Toolkit::qt ? Millis(120) : Millis(0);
}

class AtspiBackend : public Backend {
 public:
  AtspiBackend(std::shared_ptr<Display> display, std::shared_ptr<Application> application, std::string window)
      : display_(std::move(display)), application_(std::move(application)), window_(std::move(window)) {}

  Tree capture(const CaptureOptions& options, Deadline deadline) override {
    if (!options.selector.empty()) desktop::reject_selector();
    signals_.reset();
    scene_.sources.clear();
    scene_.raw = read_tree(*application_, window_, options, deadline);
    require_content();
    read_details(*application_, scene_.raw, options, deadline);
    find_modals(deadline);
    note_windows();
    std::map<const Raw*, Projection> projections;
    const Placer place = [&](const Raw& node, Rect box) {
      const Raw* const window = window_of(node).is_popup() ? &atspi::front_window(scene_.raw) : &window_of(node);
      const Raw* const popover = popover_around(node);
      const auto [known, is_new] = projections.try_emplace(popover != nullptr ? popover : window);
      if (is_new) known->second = projection_of(*display_, *application_, *window, popover, deadline);
      return known->second(box);
    };
    if (options.only_for) read_picked(*application_, scene_.raw, picked_by(options), options, deadline);
    Shaped shaped = shape(*application_, scene_.raw, options, options.bounds ? place : Placer());
    scene_.sources = std::move(shaped.sources);
    return std::move(shaped.tree);
  }

  Outcome perform(const ActionTarget& target, const Primitive& primitive, Deadline deadline) override {
    std::unique_ptr<Signals> signals = application_->watch();
    Outcome outcome = atspi::perform(*display_, *application_, scene_, target, primitive, deadline);
    if (outcome.obstacle) return outcome;
    signals_ = std::move(signals);
    const Role role = scene_.source_of(target.element).role;
    const bool is_press =
        !std::holds_alternative<Hover>(primitive) &&
        (role == Role::button || role == Role::combobox || std::holds_alternative<SendKeys>(primitive));
    earliest_ = Deadline(is_press ? press_time(application_->toolkit()) : Millis(0));
    return outcome;
  }

  std::string settle(Deadline deadline) override {
    const std::unique_ptr<Signals> signals = signals_ ? std::move(signals_) : application_->watch();
    deadline.within(earliest_.left()).await();
    const Deadline patience = deadline.within(max_settling);
    for (bool is_quiet = false; !is_quiet && !patience.passed();) {
      is_quiet = !signals->await(patience.within(quiet_time));
      // An application that is at work is silent too.
      const Deadline prompt(quiet_time);
      application_->catch_up(patience);
      is_quiet = is_quiet && !prompt.passed() && !signals->await(Deadline(Millis(0)));
    }
    return "";
  }

  bool await_change(Deadline deadline) override { return application_->watch()->await(deadline); }

  // Only its length is asked for, so that a password never enters this process from the screen.
  std::optional<bool> holds_secret(Handle field, std::string_view text, Deadline deadline) override {
    int count = 0;
    while (!text.empty()) count += take_character(text) > 0xFFFF && application_->toolkit() == Toolkit::qt ? 2 : 1;
    const Object& object = scene_.source_of(field).raw->object;
    return holds_by_length(application_->ask(object, property(interfaces::text, "CharacterCount"), deadline).integer(),
                           count);
  }

  std::optional<std::uint32_t> flags_of_concealed(Handle element, Deadline deadline) override {
    const std::optional<Object> object = application_->handles.object_of(element);
    Message reply = object ? application_->ask(*object, {interfaces::accessible, "GetState"}, deadline) : Message();
    if (!reply.is_ok()) return std::nullopt;
    return has_state(reply.bits(), State::checked) ? checked : 0U;
  }

  bool offers_menu(Handle element, Deadline deadline) override {
    return Invoker(*application_, deadline).offers_menu(*scene_.source_of(element).raw);
  }

  std::string screenshot(const ScreenshotOptions& options, Deadline deadline) override {
    const std::vector<x11::Window> windows = windows_on_screen(deadline);
    Rect all = windows.front().box;
    for (const x11::Window& window : windows) all = all.joined_with(window.box);
    Rect area = options.area.value_or(all).clipped_to(display_->screen()->area());
    area = area.clipped_to({area.x, area.y, options.max_side, options.max_side});
    if (area.empty()) throw Error(Code::action_failed, "That is off the screen", "Bring it back with `window move`.");
    picture::Canvas canvas(area);
    for (const x11::Window& window : windows) {
      display_->screen()->paint(window, canvas, [&] {
        deadline.within(repaint_time).await();
        application_->catch_up(deadline);
      });
    }
    for (const Mark& mark : options.marks) canvas.draw(mark);
    return canvas.png();
  }

  std::vector<Event> take_events() override {
    signals_.reset();
    return std::exchange(events_, {});
  }

  bool is_on_desktop() const override { return true; }

  std::optional<WindowInfo> front_window() override {
    if (scene_.sources.size() < 2 && window_.empty())
      return WindowInfo{"", "", application_->name(), application_->pid()};
    const Raw& front = atspi::front_window(scene_.raw);
    return WindowInfo{Application::window_id(front.object, application_->pid()), front.name, application_->name(),
                      application_->pid()};
  }

 private:
  std::set<const Raw*> picked_by(const CaptureOptions& options) {
    const Shaped draft = shape(*application_, scene_.raw, options, Placer());
    std::set<const Raw*> picked;
    for (const NodeIndex node : options.only_for(draft.tree)) {
      // A row's box is made of those of its cells.
      const NodeIndex end = draft.tree[node].role == Role::row ? draft.tree[node].end : node + 1;
      for (NodeIndex at = node; at < end; ++at) picked.insert(draft.sources[at].raw);
    }
    return picked;
  }

  // From back to front, with the application's open menus.
  std::vector<x11::Window> windows_on_screen(Deadline deadline) {
    RawTree tree = read_windows(*application_, window_, deadline);
    const x11::Window front =
        display_->require(*application_, atspi::front_window(tree), "a picture of the screen", deadline);
    std::vector<x11::Window> all = display_->screen()->windows();
    std::erase_if(all, [&](const x11::Window& each) {
      const bool is_own =
          each.id == front.id || (each.pid == front.pid && front.pid != 0 && (window_.empty() || each.is_popup));
      return !is_own || !each.is_viewable || each.box.clipped_to(display_->screen()->area()).empty();
    });
    if (all.empty())
      throw Error(Code::action_failed, "The window is minimized, or on another workspace", "Run `focus` first.");
    return all;
  }

  void require_content() {
    const auto is_content = [](const Raw& node) {
      return node.parent != nullptr && (is(node.role(), control) || node.role() == Role::document);
    };
    if (application_->toolkit() != Toolkit::chromium || scene_.raw.root().children.empty() ||
        first_in(scene_.raw.root(), is_content) != nullptr)
      return;
    throw Error(
        Code::perm_denied, quote_brief(application_->name()) + " has its accessibility switched off",
        "Quit it, and start it with `launch`, or with ACCESSIBILITY_ENABLED=1 and --force-renderer-accessibility.");
  }

  // Qt tells only the window manager.
  void find_modals(Deadline deadline) {
    for (Raw* window : scene_.raw.root().children) {
      if (application_->toolkit() != Toolkit::qt || window->native == Native::frame || window->is_popup()) continue;
      const std::optional<x11::Window> shown = display_->find(*application_, *window, deadline);
      if (shown && display_->screen()->has_state(shown->id, "_NET_WM_STATE_MODAL")) window->set(State::modal, true);
    }
  }

  // A target that is one window does not show the others that its actions open.
  void note_windows() {
    std::set<std::string> open;

    for (const Raw* window : scene_.raw.root().children) {
      if (!window->shows() || window->is_popup()) continue;
      open.insert(window->object.path);
      if (window_.empty() || known_windows_.empty() || known_windows_.contains(window->object.path)) continue;
      const std::string id = Application::window_id(window->object, application_->pid());
      events_.push_back(desktop::window_opened(id, window->name, window->has(State::modal)));
    }

    known_windows_ = std::move(open);
  }

  std::shared_ptr<Display> display_;
  std::shared_ptr<Application> application_;
  std::string window_;
  Scene scene_;
  std::unique_ptr<Signals> signals_;  // From just before an action until it has settled.
  Deadline earliest_{Millis(0)};
  std::set<std::string> known_windows_;
  std::vector<Event> events_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(std::shared_ptr<Display> display, std::shared_ptr<Application> application,
                                      std::string window) {
  return std::make_unique<AtspiBackend>(std::move(display), std::move(application), std::move(window));
}

}  // namespace handrail::atspi
