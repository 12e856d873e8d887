// The seam between the engine and a platform. A back end reads raw nodes and performs primitives; pruning, refs,
// retries and checking happen above it. One thread uses it at a time. Failures are thrown as Error.
#pragma once

#include <functional>
#include <variant>

#include "base/deadline.hpp"
#include "base/error.hpp"
#include "engine/event.hpp"
#include "engine/keys.hpp"
#include "model/tree.hpp"

namespace handrail {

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

// What a tree does not say of an element of the last capture.
struct Question {
  enum class Kind : std::uint8_t {
    holds_text,    // Of a secure field, whose value never leaves the back end.
    is_checked,    // Of one that the capture concealed.
    has_menu,      // Whether it opens a context menu without the pointer.
    is_invisible,  // Transparent, or cut off to nothing by a box around it.
  };
  Kind kind = Kind::holds_text;
  std::string_view text{};
};

// Styles and properties change without a sign, so every wait also looks again this often.
constexpr Millis poll_interval{100};

// What every target can do: be read. The rest are capabilities, each a class that a back end may also be.
class Backend {
 public:
  Backend() = default;
  Backend(const Backend&) = delete;
  Backend& operator=(const Backend&) = delete;
  virtual ~Backend() = default;

  // The target as it is now, never a copy kept from before.
  virtual Tree capture(const CaptureOptions& options, Deadline deadline) = 0;

  // Null if it lacks the capability.
  template <class Capability>
  Capability* as() {
    return dynamic_cast<Capability*>(this);
  }
};

// A target that runs, as a saved file does not.
class LiveBackend : public Backend {
 public:
  // Either delivers the primitive once or reports an obstacle. It throws where it cannot tell which happened.
  virtual Outcome perform(const ActionTarget& target, const Primitive& primitive, Deadline deadline) = 0;
  // Waits for what the last primitives set off. Returns what is still going on, or nothing if all is quiet.
  virtual std::string settle(Deadline deadline) = 0;
  // Waits for a sign of change since the last capture, and says whether one came. Not every change gives a sign.
  virtual bool await_change(Deadline deadline) = 0;
  // Empty if the system does not tell.
  virtual std::optional<bool> ask(Handle element, const Question& question, Deadline deadline) = 0;
  // A PNG file's bytes.
  virtual std::string screenshot(const ScreenshotOptions& options, Deadline deadline) = 0;
  virtual std::vector<Event> take_events() = 0;
};

}  // namespace handrail
