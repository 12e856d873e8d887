// The pointer and the keys, as WebDriver's actions.
#pragma once

#include "backends/webdriver/tabs.hpp"

namespace handrail::webdriver {

class Input : public web::Input {
 public:
  Input(Remote& remote, Frames& frames, Tabs& tabs) : remote_(remote), frames_(frames), tabs_(tabs) {}

  // Learns, from a call of the walker and its result, which frame the pointer is about to go to.
  void observe(const web::FrameId& frame, std::string_view function, const Json& result);
  void aim_at_page() { aimed_ = {}; }

  void move(Point to, Deadline deadline) override;
  void click(Point at, const Click& click, const std::function<Point()>& follow, Deadline deadline) override;
  void begin_drag(Point at, Deadline deadline) override;
  void drag_to(Point to, Deadline deadline) override;
  void end_drag(Point at, bool drops, Deadline deadline) override;
  void press(const std::vector<Chord>& keys, Deadline deadline) override;
  void insert(const std::string& text, Deadline deadline) override;
  // Lets go of what a dialog has left held down.
  void release(Deadline deadline);

 private:
  struct Aim {
    web::FrameId frame;
    Point inside;  // In the frame's own coordinates.
    Point outside;
    bool is_lifting = false;
  };

  web::FrameId pointer_frame() const;
  JsonObject move_action(Point to) const;
  void point(JsonArray actions, Deadline deadline);
  void click_by_devtools(Point at, const Click& click, Deadline deadline);
  void strike(JsonArray actions, Deadline deadline);
  void send(const web::FrameId& frame, JsonObject source, Deadline deadline);

  Remote& remote_;
  Frames& frames_;
  Tabs& tabs_;
  Aim aimed_;
  bool was_interrupted_ = false;
};

}  // namespace handrail::webdriver
