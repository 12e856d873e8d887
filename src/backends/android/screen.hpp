// Android's own views, as a dump or the device agent reports them.
#pragma once

#include <memory>

#include "base/json.hpp"
#include "model/tree.hpp"

namespace handrail::android {

// The numbers of AccessibilityNodeInfo's actions.
enum class Action : int {  // NOLINT(performance-enum-size): they are Java's.
  focus = 0x1,
  click = 0x10,
  long_click = 0x20,
  place_cursor = 0x40,
  clear_cursor = 0x80,
  scroll_forward = 0x1000,
  scroll_backward = 0x2000,
  expand = 0x40000,
  collapse = 0x80000,
  set_text = 0x200000,
  show_on_screen = 0x01020036,
  scroll_up = 0x01020038,
  scroll_left = 0x01020039,
  scroll_down = 0x0102003a,
  scroll_right = 0x0102003b,
  set_progress = 0x0102003d,
};

enum class Trait : std::uint8_t {
  checkable,
  checked,
  clickable,
  long_clickable,
  focusable,
  focused,
  caret_inside,  // Its caret or its selection is not at the end of its text.
  scrollable,
  password,
  selected,
  editable,
  invalid,
  heading,
  live,
  collection,
  showing_hint,
  disabled,
  invisible,
  unimportant,
};

struct Widget {
  NodeIndex parent = 0;  // Itself, for the root of a window.
  NodeIndex end = 0;     // One past the last descendant.
  std::uint32_t window = 0;
  std::uint32_t traits = 0;
  std::uint32_t number = 0;  // The agent's; in a dump, made from its place.
  std::uint32_t read_before = 0;
  std::uint32_t read_after = 0;
  int drawing_order = 0;  // Among its siblings; 0 where it is not known.
  int secret_length = 0;  // A password's text is dropped as it is read.
  std::optional<Rect> box{};
  std::string_view class_name{};
  std::string_view package{};
  std::string_view id{};
  std::string_view text{};
  std::string_view description{};
  std::string_view hint{};
  std::string_view label{};
  std::string_view error{};
  std::string_view state{};
  std::string_view progress{};
  std::string_view web_role{};
  std::string_view role_description{};
  std::string_view url{};
  std::string_view actions{};
  std::string_view print{};  // The agent's hash of its own and its descendants' text.

  bool is(Trait trait) const { return (traits >> static_cast<unsigned>(trait) & 1U) != 0; }
  void set(Trait trait) { traits |= 1U << static_cast<unsigned>(trait); }
  bool offers(Action action) const;
  bool shows() const { return !is(Trait::invisible) && (!box || !box->empty()); }
  bool takes_clicks() const { return is(Trait::clickable) || offers(Action::click); }
  bool takes_long_clicks() const { return is(Trait::long_clickable) || offers(Action::long_click); }
  // `Button` of android.widget.Button, and `title` of com.example:id/title.
  std::string_view short_class() const { return class_name.substr(class_name.rfind('.') + 1); }
  std::string_view short_id() const { return id.substr(id.rfind('/') + 1); }
};

struct Window {
  enum class Kind : std::uint8_t { application, floating, keyboard, system };

  Kind kind = Kind::application;
  NodeIndex root = 0;
  int id = 0;
  int layer = 0;
  std::string_view title{};
  std::optional<Rect> box{};  // Where it takes touches.
};

// Widgets are in document order, and their strings are valid UTF-8.
struct Screen {
  std::vector<Widget> widgets;
  std::vector<Window> windows;  // The application's first, from the back.
  std::unique_ptr<std::string> text;
  int connection = 0;  // Which run of an agent numbered the widgets; 0 for a dump.
  std::uint32_t cursor = 0;

  const Widget& operator[](NodeIndex at) const { return widgets[at]; }
  bool is_live() const { return connection != 0; }
  bool is_root(NodeIndex at) const { return widgets[at].parent == at; }
  bool encloses(NodeIndex outer, NodeIndex at) const { return at >= outer && at < widgets[outer].end; }
  std::optional<NodeIndex> find(std::uint32_t number) const;
  std::vector<NodeIndex> children_of(NodeIndex at) const;
  // The widget itself or the nearest around it.
  template <class Test>
  std::optional<NodeIndex> nearest(NodeIndex at, Test test) const {
    while (!test(widgets[at]) && !is_root(at)) at = widgets[at].parent;
    return test(widgets[at]) ? std::optional(at) : std::nullopt;
  }
};

// Its attributes under a dump's names, without those that are empty or false.
AndroidView view_of(const Screen& screen, NodeIndex at);

}  // namespace handrail::android
