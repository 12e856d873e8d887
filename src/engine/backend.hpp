// The seam between the engine and a platform. A back end reads raw nodes and performs primitives; pruning, refs,
// retries and checking happen above it. One thread uses it at a time. Failures are thrown as Error.
#pragma once

#include <functional>
#include <variant>

#include "base/deadline.hpp"
#include "base/error.hpp"
#include "engine/event.hpp"
#include "engine/keys.hpp"
#include "model/clue.hpp"

namespace handrail {

class Browsing;
class Handset;

struct CaptureOptions {
  bool bounds = false;
  // For a snapshot that will be folded: it must tell what is in view, and may leave what is far from it `unread`.
  bool is_sketch = false;
  bool urls = false;
  std::string selector{};  // Its first match is flagged `selector_match`; no match is an error.
  std::string isolate{};   // Text that is being sought: an element that shows just that should get its own node.
  bool identifiers = false;
  bool with_hidden = false;  // Where the platform's tree has such nodes.
  // A back end that pays for bounds and identifiers by the element may give them to only the nodes that this picks.
  std::function<std::vector<NodeIndex>(const Tree&)> only_for{};
  // On the web: emphasis and code get nodes, and text keeps the spaces at its ends. Such a tree is unfit for refs.
  bool is_prose = false;
};

// An element, with the row or card, if any, whose text says what it means. Input must not land if that text has changed
// since the last capture.
struct ActionTarget {
  Handle element;
  Handle row;
  bool is_secure = false;
  // For a back end that sees text change between a press and its release. It captures again, and gives the error with
  // which the release must be withheld, if any.
  std::function<std::optional<Error>()> check_release{};
};

enum class Button : std::uint8_t { left, middle, right };

// What a click is for. Where elements are `invokable`, it picks the accessibility action that stands in for the
// pointer.
enum class Purpose : std::uint8_t { press, toggle, select, expand, collapse };

struct Click {
  Button button = Button::left;
  int count = 1;
  unsigned modifiers = 0;
  Purpose purpose = Purpose::press;
  bool by_input = false;        // The accessibility action had no effect.
  bool is_pointerless = false;  // For a context menu: where only the pointer could open it, that is an error.
};
struct Hover {};
struct Focus {};
struct Reveal {};
struct Drag {
  ActionTarget onto;
  std::stop_token cancel{};  // Calls it off: nothing is dropped.
};
struct ReplaceText {
  std::string text;
};
// To the target, after focusing it; with the root as target, to whatever has the focus.
struct SendKeys {
  std::vector<Chord> keys;
  bool replaces_text = false;
  std::string text{};  // Set where only the text that they type matters, so that it may be inserted instead.
};
struct Choose {
  std::vector<Handle> options;
};
struct SetFiles {
  std::vector<std::string> paths;
};
struct Scroll {
  bool vertical = true;
  int sign = 1;
  int pixels = 0;  // 0 is most of a screenful.
};

// The cursor of the platform's own screen reader. Where there is none to move, the element is only revealed.
struct PlaceCursor {
  bool clears = false;
};

using Primitive =
    std::variant<Click, Hover, Focus, Reveal, Drag, ReplaceText, SendKeys, Choose, SetFiles, Scroll, PlaceCursor>;

// Why a primitive was not delivered. Nothing has landed, so it is safe to try again.
struct Obstacle {
  enum class Kind : std::uint8_t { changed, moving, covered, unreachable, unfocusable, disabled, refused };

  Kind kind = Kind::changed;
  std::string detail{};
  Handle cover{};  // Has a node in the next capture.
};

// Carries an obstacle to the top of a back end's `perform`, and never out of it.
struct Obstructed : std::exception {
  explicit Obstructed(Obstacle::Kind kind = Obstacle::Kind::changed, std::string detail = "", Handle cover = {})
      : obstacle{kind, std::move(detail), cover} {}
  Obstacle obstacle;
};

[[noreturn]] inline void reject_pointerless_menu() {
  throw Error(Code::action_not_supported, "The element does not open a menu without the pointer",
              "If a right-click opens one, use `menu`, or click the centre of its bounds.");
}

struct ScrollPosition {
  int moved = 0;  // -1 where it is not known how far.
  int position = 0;
  int extent = 0;  // -1 where the position cannot be read.
};

struct Outcome {
  std::optional<Obstacle> obstacle{};
  ScrollPosition scroll{};
  // The element took the press of a click, and was gone before the release; or lost the focus before the last key.
  bool was_cut_short = false;
};

// What can be said of a password whose length alone is told.
inline std::optional<bool> holds_by_length(int length, int wanted) {
  return length == wanted && wanted != 0 ? std::nullopt : std::optional(length == wanted);
}

struct Mark {
  std::string label;
  Rect box;
};

struct ScreenshotOptions {
  std::optional<Rect> area{};
  bool whole_page = false;
  std::vector<Mark> marks{};
  int max_side = 16384;  // The most that every graphics back end can make. The rest is cut off.
};

struct WindowInfo {
  std::string id;
  std::string title;
  std::string app;
  int pid = 0;
  std::optional<Rect> bounds{};
  bool focused = false;
  std::string app_id{};  // As AppInfo::id.
  bool is_shown = true;  // Not minimized, or on another workspace.
  int layer = 0;         // Higher is further in front.
};
HANDRAIL_DATA(WindowInfo, (), id, title, app, pid, focused, bounds)

struct ViewBounds {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};
HANDRAIL_DATA(ViewBounds, (), left, top, right, bottom)

// The attributes of a dump that are neither empty nor false.
struct AndroidView {
  ViewBounds bounds{};
  SparseText text{}, content_desc{}, resource_id{}, class_{}, package{};
  std::optional<bool> clickable{}, long_clickable{}, enabled{}, focusable{}, focused{}, scrollable{}, checkable{},
      checked{}, selected{}, password{}, accessibility_focused{};
  SparseText ref{};
};
HANDRAIL_DATA(AndroidView, (), bounds, text, content_desc, resource_id, class_, package, clickable, long_clickable,
              enabled, focusable, focused, scrollable, checkable, checked, selected, password, accessibility_focused,
              ref)
constexpr bool has_dashed_keys(const AndroidView* /*type*/) { return true; }

// Styles and properties change without a sign, so every wait also looks again this often.
constexpr Millis poll_interval{100};

class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // The target as it is now, never a copy kept from before.
  virtual Tree capture(const CaptureOptions& options, Deadline deadline) = 0;

  // Either delivers the primitive once or reports an obstacle. It throws where it cannot tell which happened.
  virtual Outcome perform(const ActionTarget& target, const Primitive& primitive, Deadline deadline) = 0;

  // Waits for what the last primitives set off. Returns what is still going on, or nothing if all is quiet.
  virtual std::string settle(Deadline deadline) = 0;

  // Waits for a sign of change since the last capture, and says whether one came. Not every change gives a sign.
  virtual bool await_change(Deadline deadline) = 0;

  // Compares a secure field's value, which never leaves the back end. Empty if the system does not tell.
  virtual std::optional<bool> holds_secret(Handle field, std::string_view text, Deadline deadline) = 0;

  // Takes the focus from a field for a moment, where that is safe, so that it can judge its text. Says whether it did.
  virtual bool leave_field(Handle /*field*/, Deadline /*deadline*/) { return false; }

  // After settle(): whether the last primitives set a timer that has yet to run.
  virtual bool may_yet_react() { return false; }

  // The flags of an element that the last capture concealed, where they can still be read.
  virtual std::optional<std::uint32_t> flags_of_concealed(Handle /*element*/, Deadline /*deadline*/) {
    return std::nullopt;
  }

  // Whether an element of the last capture is known to open a context menu without the pointer.
  virtual bool offers_menu(Handle /*element*/, Deadline /*deadline*/) { return false; }

  // `tree` is the last capture, made with bounds.
  virtual std::vector<Clue> clues(const Tree& /*tree*/, Deadline /*deadline*/) { return {}; }

  // A CSS selector for each of these elements of the last capture, or none at all where there is no markup.
  virtual std::vector<std::string> selectors_of(std::span<const Handle> /*elements*/, Deadline /*deadline*/) {
    return {};
  }

  // Whether an element of the last capture is transparent, or cut off to nothing by a box around it.
  virtual bool is_invisible(Handle /*element*/, Deadline /*deadline*/) { return false; }
  // Puts the focus just before the first stop of the Tab key, and says whether it could.
  virtual bool rewind_focus(Deadline /*deadline*/) { return false; }
  // These two follow rewind_focus(). The first is much quicker than a capture, and empty if the focus has left.
  virtual std::optional<Handle> focused_element(Deadline /*deadline*/) { return std::nullopt; }
  virtual void restore_focus(Deadline /*deadline*/) {}

  // A PNG file's bytes.
  virtual std::string screenshot(const ScreenshotOptions& options, Deadline deadline) = 0;

  virtual std::vector<Event> take_events() { return {}; }
  virtual bool is_alive() { return true; }
  // On a desktop: which window was in front at the last capture.
  virtual std::optional<WindowInfo> front_window() { return std::nullopt; }
  virtual bool is_on_desktop() const { return false; }
  // Null unless the target is a browser.
  virtual Browsing* browsing() { return nullptr; }
  // Null unless the target is an Android device.
  virtual Handset* handset() { return nullptr; }
  // The platform's own attributes of an element of the last capture. Null but on Android.
  virtual std::optional<AndroidView> native_of(Handle /*element*/) const { return std::nullopt; }
};

}  // namespace handrail
