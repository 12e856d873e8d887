// The calls that Linux, Windows and macOS each supply. Choosing targets, building the tree, deciding between an action
// and input, editing text and waiting are written once above them.
#pragma once

#include "backends/input.hpp"
#include "backends/native/widget.hpp"
#include "backends/picture/canvas.hpp"

namespace handrail::native {

class InputFallback;

constexpr int pixels_per_notch = 55;
constexpr double screenful = 0.85;

struct NativeAction {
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
    insert_text,
    set_number,
    scroll_down_to,
    scroll_across_to,
    move_caret_to_end
  };

  Kind kind = Kind::press;
  std::string text{};
  double number = 0;
  bool is_click = false;  // It stands in for a click that could be sent instead, so it must do just what that would.
};

// Where an element is now, on the screen.
struct Placement {
  Rect box{};
  Rect visible{};  // What its scrollers and its window leave of that.
  Rect view{};     // The nearest scroller's box.
  Rect opener{};   // Where a click expands it, if that is not its own box.
};

// Where an element is from the menu or list that is open, and so takes all input.
enum class Popup : std::uint8_t { none, inside, opener, beside_list, beside_menu };

// Notices an application's changes.
class Watch {
 public:
  Watch() = default;
  Watch(const Watch&) = delete;
  Watch& operator=(const Watch&) = delete;
  virtual ~Watch() = default;

  // Since the latest capture.
  virtual bool await_change(Deadline deadline) = 0;
  // Whether nothing has happened since the last call, nor does for a moment.
  virtual bool stays_quiet(Deadline deadline) = 0;
};

struct Layer {
  Rect box;
  std::function<void(picture::Canvas&)> paint;  // As the window would look if nothing covered it.
};

// A program that has been started.
struct Started {
  std::function<bool(int pid)> owns;
  std::function<bool()> has_ended;
  // Throws if it has failed; or, where it is overdue, if it is known to have ended without a window.
  std::function<void(bool is_overdue)> check = [](bool) {};
};

class Platform {
 public:
  Platform() = default;
  Platform(const Platform&) = delete;
  Platform& operator=(const Platform&) = delete;
  virtual ~Platform() = default;

  // Whether it still runs, and is the desktop that a caller with that environment means.
  virtual bool serves(const Environment& /*environment*/) { return true; }
  // Their ids begin with a colon.
  virtual std::vector<AppInfo> apps(Deadline deadline) = 0;
  // For a name that none of them has. Gives the program that the desktop's menu calls so, if that runs. Fails if it
  // knows why there is none.
  virtual std::string program_called(const std::string& /*name*/, const std::vector<AppInfo>& /*apps*/,
                                     Deadline /*deadline*/) {
    return "";
  }
  virtual bool is_running(const AppInfo& app) = 0;
  // Front to back.
  virtual std::vector<Window> windows(const AppInfo& app, Deadline deadline) = 0;
  virtual std::vector<InstalledApp> installed(const Environment& environment) = 0;
  virtual std::optional<InstalledApp> default_browser() = 0;
  // Fails with Code::app_not_found.
  virtual Started start(const Launching& launching, Deadline deadline) = 0;
  // These only ask. Their effect is seen in windows() and is_running().
  virtual void request(const Window& window, const WindowChange& change, Deadline deadline) = 0;
  virtual void ask_to_quit(const AppInfo& app, bool by_force, Deadline deadline) = 0;

  // Fails with Code::app_not_found or Code::window_not_found.
  virtual Capture capture(const Scope& scope, const CaptureOptions& options, Deadline deadline) = 0;
  // `is_press` says that a button or a key is about to be pressed.
  virtual std::unique_ptr<Watch> watch(const Scope& scope, const Capture& latest, bool is_press) = 0;
  // From back to front.
  virtual std::vector<Layer> layers(const Scope& scope, Deadline deadline) = 0;

  // False if the element has no such action, and nothing was sent. Throws Obstructed if nothing has landed either.
  virtual bool act(const NativeElement& element, const NativeAction& action, Deadline deadline) = 0;
  // For a concealed element, `element` has only a widget with its key. Empty if the system does not tell.
  virtual std::optional<bool> ask(const NativeElement& element, const Question& question, Deadline deadline) = 0;
  // Empty if only the wheel can scroll there.
  virtual std::optional<ScrollPosition> scroll(const NativeElement& element, const Scroll& scroll, InputFallback& input,
                                               Deadline deadline) = 0;
  // Chooses an option of a list that is closed, if the platform can.
  virtual bool choose(const NativeElement& /*option*/, InputFallback& /*input*/, Deadline /*deadline*/) {
    return false;
  }
  // These two read the element anew. They throw Obstructed if it is gone.
  virtual Placement locate(const NativeElement& element, Deadline deadline) = 0;
  virtual bool has_focus(const NativeElement& element, Deadline deadline) = 0;
  virtual Popup popup_at(const NativeElement& element, const Capture& capture) = 0;

  // Whether keys and the pointer can reach its window at all.
  virtual bool takes_input(const NativeElement& /*element*/, Deadline /*deadline*/) { return true; }
  // Fails unless they can now. Says whether keys will go to the application even if it is not in front.
  virtual bool require_input(const NativeElement& /*element*/, bool /*for_pointer*/, Deadline /*deadline*/) {
    return false;
  }
  // What the pointer would reach there instead of the element's window.
  virtual std::optional<Obstacle> cover_at(const NativeElement& element, const Capture& capture, Point point,
                                           Deadline deadline) = 0;
  virtual Input& input(const NativeElement& element, Deadline deadline) = 0;
  virtual void turn_wheel(const NativeElement& element, Point at, bool vertical, int pixels, Deadline deadline) = 0;
  // The modifier of "select all", and of a click that adds to a selection.
  virtual Modifier shortcut_modifier() const { return control_key; }
};

// Asks, and waits to see it done.
bool change_window(Platform& platform, const AppInfo& app, const Window& window, const WindowChange& change,
                   Deadline deadline);

[[noreturn]] void report_frozen(std::string_view app);
[[noreturn]] void report_quit();
[[noreturn]] void report_closed();
[[noreturn]] void reject_program(std::string_view name, bool only_installed);

}  // namespace handrail::native
