// Real keys and pointer input, through XTest.
#pragma once

#include <functional>

#include "backends/input.hpp"
#include "backends/x11/connection.hpp"

namespace handrail::x11 {

class Input : public handrail::Input {
 public:
  // `catch_up` returns once the application has handled what was sent so far.
  Input(Connection& connection, std::function<void()> catch_up);

  bool point(const std::vector<PointerEvent>& events, Deadline deadline) override;
  void press(const std::vector<Chord>& keys, Deadline deadline) override;
  void turn_wheel(Point at, bool vertical, int notches);

 private:
  struct Key {
    xcb_keycode_t code = 0;
    bool needs_shift = false;
  };

  void send(std::uint8_t type, std::uint8_t detail, Point at = {});
  void tap(xcb_keycode_t code);
  void hold(unsigned modifiers, bool down);
  std::optional<Key> key_for(xcb_keysym_t symbol) const;
  Key borrow_key(xcb_keysym_t symbol, Deadline deadline);
  void return_keys(Deadline deadline);

  Connection& x_;
  std::function<void()> catch_up_;
  xcb_keycode_t first_code_ = 0;
  std::size_t symbols_per_key_ = 0;
  std::vector<xcb_keysym_t> symbols_;
  std::vector<std::pair<xcb_keysym_t, xcb_keycode_t>> borrowed_;
};

}  // namespace handrail::x11
