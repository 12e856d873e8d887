// What Windows and macOS each provide. Targets, the tree's shape, the choice between an action and input, and waiting
// are written once above it.
#pragma once

#include "engine/desktop.hpp"
#include "model/hash.hpp"

namespace handrail::desktop {

// Deeper than any real window, and so where a cycle is cut.
constexpr int max_widget_depth = 200;

struct Range {
  double least = 0;
  double most = 0;
};

struct Axis {
  double share = 0;  // From 0 to 1.
  int extent = 0;    // How many pixels that is in all; 0 if it does not scroll.
};

// NOLINTNEXTLINE(misc-no-recursion): as deep as `max_widget_depth`.
struct Widget {
  Hash key = 0;  // The same for as long as the element lives. A later element may get it again.
  Role role = Role::generic;
  std::uint32_t flags = 0;
  int level = 0;
  bool is_hidden = false;
  bool is_multiline = false;
  std::string name{};
  std::string value{};                 // Never a password.
  std::optional<int> secret_length{};  // In UTF-16 units, where the system tells it.
  std::string description{};
  std::string placeholder{};
  std::string identifier{};
  std::string native_role{};
  std::string url{};
  Rect box{};
  Rect opener{};  // Where a click expands it, if that is not its own box.
  std::optional<Range> range{};
  Axis across{};
  Axis down{};
  std::shared_ptr<void> native{};
  std::vector<Widget> children{};
  const Widget* parent = nullptr;  // Set once the tree is complete.

  bool has(std::uint32_t any_of) const { return (flags & any_of) != 0; }
};

struct Window {
  enum class Kind : std::uint8_t { normal, popup, menu_bar };

  Kind kind = Kind::normal;
  WindowInfo info{};
  bool is_maximized = false;
  bool is_modal = false;
  bool is_blocked = false;   // By a modal dialog.
  std::uint64_t number = 0;  // The system's own.
  std::shared_ptr<void> native{};
};

struct Deed {
  enum class Kind : std::uint8_t {
    press,
    open,
    toggle,
    select,
    add_to_selection,
    remove_from_selection,
    expand,
    collapse,
    focus,
    reveal,
    show_menu,
    set_text,
    set_number,
    scroll_down_to,
    scroll_across_to,
    move_caret_to_end
  };

  Kind kind = Kind::press;
  std::string text{};
  double number = 0;
};

struct Pixels {
  Rect place;
  std::vector<std::uint8_t> bgra;
};

class Platform {
 public:
  Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  virtual ~Platform() = default;

  // Their ids begin with a colon.
  virtual std::vector<AppInfo> apps(Deadline deadline) = 0;
  virtual bool is_running(const AppInfo& app) = 0;
  // Front to back.
  virtual std::vector<Window> windows(const AppInfo& app, Deadline deadline) = 0;
  virtual std::vector<InstalledApp> installed(const Environment& environment) = 0;
  virtual std::optional<InstalledApp> default_browser() = 0;
  // `program` is an installed application's, or else as the caller gave it. Returns its process, or 0 where that is
  // not known. Fails with Code::app_not_found.
  virtual int start(const std::string& program, const Launching& launching, Deadline deadline) = 0;
  // These only ask. Their effect is seen in windows() and is_running().
  virtual void request(const Window& window, const WindowChange& change, Deadline deadline) = 0;
  virtual void ask_to_quit(const AppInfo& app, bool by_force, Deadline deadline) = 0;

  // Empty if the window has gone.
  virtual std::optional<Widget> read(const Window& window, bool with_hidden, Deadline deadline) = 0;
  // False if the element has no such action, and nothing was sent. Throws Obstructed if nothing has landed either.
  virtual bool act(const Widget& widget, const Deed& deed, Deadline deadline) = 0;

  // Whether the pointer would reach that window there.
  virtual bool is_clear(const Window& window, Point point) = 0;
  virtual void move_pointer(Point to, bool is_dragging) = 0;
  // `click.count` says which press of a double click this is.
  virtual void set_button(Point at, const Click& click, bool is_down) = 0;
  virtual void turn_wheel(Point at, bool vertical, int pixels) = 0;
  // It sends none unless it can send all.
  virtual void press(const std::vector<Chord>& keys, Deadline deadline) = 0;
  // The modifier of "select all", and of a click that adds to a selection.
  virtual Modifier shortcut_modifier() const = 0;

  // As it would look if nothing covered it.
  virtual Pixels picture(const Window& window, Deadline deadline) = 0;
};

std::string window_id(Hash key, int pid);
// Without the marks that set the direction of text, which would defeat a search by name.
std::string plain_name(std::string_view name);

// The first widget, `root` included, that passes the test. Null if there is none.
template <class Test>
const Widget* first_in(const Widget& root, Test test) {
  for (std::vector<const Widget*> pending{&root}; !pending.empty();) {
    const Widget* const widget = pending.back();
    pending.pop_back();
    if (test(*widget)) return widget;
    for (auto child = widget->children.rbegin(); child != widget->children.rend(); ++child) pending.push_back(&*child);
  }
  return nullptr;
}

[[noreturn]] void report_frozen(std::string_view app);

}  // namespace handrail::desktop
