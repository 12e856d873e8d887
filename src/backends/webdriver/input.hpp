// The pointer and the keys, as WebDriver's actions.
#pragma once

#include "backends/webdriver/tabs.hpp"

namespace handrail::webdriver {

class Input : public handrail::Input {
 public:
  Input(Remote& remote, Frames& frames, Tabs& tabs) : remote_(remote), frames_(frames), tabs_(tabs) {}

  // Learns, from a call of the walker and its result, which frame the pointer is about to go to.
  void observe(const web::FrameId& frame, std::string_view function, const Json& result);
  void aim_at_page() { aimed_ = {}; }

  bool point(const std::vector<PointerEvent>& events, Deadline deadline) override;
  void press(const std::vector<Chord>& keys, Deadline deadline) override;
  void insert(const std::string& text, Deadline deadline) override;
  bool is_slow() const override { return true; }
  // Releases the buttons and keys that a dialog left held down.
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
  void point_by_devtools(const PointerEvent& event, Deadline deadline);
  void send_keys(JsonArray actions, Deadline deadline);
  void send(const web::FrameId& frame, JsonObject source, Deadline deadline);

  Remote& remote_;
  Frames& frames_;
  Tabs& tabs_;
  Aim aimed_;
  Point pressed_at_;
  bool was_interrupted_ = false;
};

}  // namespace handrail::webdriver
