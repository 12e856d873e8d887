// The backend of a fake screen.
#include <utility>

#include "base/text.hpp"
#include "fake_screen.hpp"

namespace handrail::fake {
namespace {

class FakeBackend : public LiveBackend {
 public:
  explicit FakeBackend(Screen& screen) : screen_(screen) {}

  Tree capture(const CaptureOptions& /*options*/, Deadline /*deadline*/) override { return screen_.capture(); }

  Outcome perform(const ActionTarget& target, const Primitive& primitive, Deadline /*deadline*/) override {
    if (const Widget* aimed = screen_.find(target.element); aimed != nullptr && aimed->on_aim) {
      if (auto obstacle = std::function(aimed->on_aim)()) return {.obstacle = std::move(obstacle)};
    }
    Widget* widget = screen_.find(target.element);
    if (widget == nullptr) return {.obstacle = Obstacle()};
    std::visit([&](const auto& each) { deliver(*widget, each); }, primitive);
    return {};
  }

  std::string settle(Deadline /*deadline*/) override { return screen_.busy; }
  bool await_change(Deadline /*deadline*/) override { return screen_.advance(); }

  std::optional<bool> ask(Handle element, const Question& question, Deadline /*deadline*/) override {
    if (question.kind != Question::Kind::holds_text) return std::nullopt;
    return screen_.find(element)->value == question.text;
  }

  std::string screenshot(const ScreenshotOptions& /*options*/, Deadline /*deadline*/) override { refuse(); }
  std::vector<Event> take_events() override { return std::exchange(screen_.events, {}); }

 private:
  [[noreturn]] static void refuse() {
    throw Error(Code::action_not_supported, "The fake screen cannot do that", "Test it in a browser.");
  }

  void log(const std::string& verb, const Widget& widget, const std::string& more = "") {
    screen_.inputs.push_back(verb + " " + (widget.id.empty() ? widget.name : widget.id) + more);
  }

  void focus(Widget& widget) {
    for (Widget* other : screen_.widgets()) other->flags &= ~focused;
    widget.flags |= focused;
  }

  // A handler may remove its own widget, so a copy of it runs.
  static void write(Widget& field, const std::string& text) {
    if (field.on_text) return std::function(field.on_text)(text);
    field.value = text;
  }

  void deliver(Widget& widget, const Click& /*click*/) {
    log("click", widget);
    if (is(widget.role, control)) focus(widget);
    if (widget.on_click) return std::function(widget.on_click)();
    if ((widget.flags & checkable) != 0) widget.flags = (widget.flags & ~mixed) ^ checked;
    if ((widget.flags & selectable) != 0) widget.flags ^= selected;
    if ((widget.flags & (expanded | collapsed)) != 0) widget.flags ^= expanded | collapsed;
  }

  void deliver(Widget& widget, const Focus& /*focus*/) {
    log("focus", widget);
    if (is(widget.role, control)) focus(widget);
  }

  void deliver(Widget& widget, const Hover& /*hover*/) { log("hover", widget); }

  void deliver(Widget& widget, const ReplaceText& replace) {
    log("fill", widget, " " + replace.text);
    focus(widget);
    write(widget, replace.text);
  }

  void deliver(Widget& widget, const SendKeys& send) {
    std::string keys;
    for (const Chord& chord : send.keys) keys += chord.key;
    log("keys", widget, " " + keys);
    if (widget.role != Role::document) focus(widget);
    const bool is_text = send.replaces_text || !send.text.empty();
    if (is_text && (widget.flags & editable) != 0) write(widget, send.replaces_text ? keys : widget.value + keys);
  }

  template <class Other>
  void deliver(Widget& /*widget*/, const Other& /*primitive*/) {
    refuse();
  }

  Screen& screen_;
};

}  // namespace

std::unique_ptr<Backend> make_backend(Screen& screen) { return std::make_unique<FakeBackend>(screen); }

}  // namespace handrail::fake
