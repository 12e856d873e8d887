// The host's end of the program in android/: one line of JSON each way, on its standard input and output.
#pragma once

#include "backends/android/adb.hpp"
#include "backends/android/transport.hpp"

namespace handrail::android {

class Agent : public Transport {
 public:
  // Pushes and starts it. Fails with Code::action_not_supported if it cannot run on this device.
  Agent(const Adb& adb, const std::string& serial, Deadline deadline);

  Screen read(Deadline deadline) override;
  void touch(const Touch& touch, Deadline deadline) override;
  void press(std::span<const Key> keys, Deadline deadline) override;
  void type(std::string_view text, Deadline deadline) override;
  bool settle(Deadline deadline) override;
  bool await_change(Deadline deadline) override;
  Agent* agent() override { return this; }

  // Whether the application accepted it. If `guard`'s text has changed, sends nothing and throws Obstructed.
  bool act(const Widget& widget, Action action, const Widget* guard, Deadline deadline, JsonObject arguments = {});
  void explore_by_touch(bool is_on, Deadline deadline);

  // Toasts and announcements.
  std::vector<std::string> take_announcements() { return std::exchange(said_, {}); }
  int connection() const { return connection_; }
  bool has_ended() const { return shell_.has_ended(); }

 private:
  Json ask(const JsonObject& request, Deadline deadline);
  Json next_reply(Deadline deadline);
  void inject(const JsonObject& request, Deadline deadline);

  Shell shell_;
  int connection_;
  int unanswered_ = 0;
  double changes_at_read_ = 0;  // The agent's count of change events at the last read.
  std::vector<std::string> said_;
};

}  // namespace handrail::android
