// An application that exists only in memory. A test writes its widgets as an outline, and changes them as it likes.
#pragma once

#include <list>

#include "engine/backend.hpp"

namespace handrail::fake {

// What one line of an outline makes: `ROLE "NAME" #ID FLAG… value="TEXT" level=N`. All but the role may be left out.
// A FLAG is a state's name, or `hidden`. Roles bring their usual traits: a textbox is editable, a status is live.
struct Widget {
  Role role = Role::generic;
  std::string name{};
  std::string value{};
  std::string id{};
  std::uint32_t flags = 0;
  std::uint8_t level = 0;
  bool is_hidden = false;
  Handle handle{};
  std::list<Widget> children{};

  // Without these, a click flips the state that the widget has, and text replaces or extends its value.
  std::function<void()> on_click{};
  std::function<void(const std::string& text)> on_text{};
  // Runs before any input lands, and may stop it.
  std::function<std::optional<Obstacle>()> on_aim{};
};

class Screen {
 public:
  // Shows a new document. An outline has a widget on each line, nested by indentation.
  void open(std::string_view outline);

  // These take a widget's id, and throw if there is none. The document's is "root".
  Widget& operator[](std::string_view id);
  void append(std::string_view id, std::string_view outline);
  void prepend(std::string_view id, std::string_view outline);
  // Gives it new children, with new handles.
  void render(std::string_view id, std::string_view outline);
  void remove(std::string_view id);

  // Null if it is gone.
  Widget* find(Handle handle);
  std::vector<Widget*> widgets();
  Tree capture();

  // Each change happens when the engine next waits for one, so no test waits for real time.
  void later(std::function<void()> change) { pending_.push_back(std::move(change)); }
  bool advance();

  std::string url = "http://app.test/";
  std::string busy;                 // What settling says is still going on.
  std::optional<Error> unreadable;  // What capturing throws.
  std::vector<Event> events;        // For the next reply.
  std::vector<std::string> inputs;  // All that has landed, such as "click save": the widget's id, or else its name.

 private:
  std::list<Widget> parse(std::string_view outline);

  Widget root_;
  std::uint32_t last_element_ = 0;
  std::list<std::function<void()>> pending_;
};

// The screen must outlive it.
std::unique_ptr<Backend> make_backend(Screen& screen);

}  // namespace handrail::fake
