// A platform that gives whole windows and no events, as Windows and macOS do. It answers all else by reading them
// again.
#pragma once

#include "backends/native/platform.hpp"

namespace handrail::native {

struct Pixels {
  Rect place;
  std::vector<std::uint8_t> bgra;
};

class PolledPlatform : public Platform, public Input {
 public:
  Started start(const Launching& launching, Deadline deadline) override;
  Capture capture(const Scope& scope, const CaptureOptions& options, Deadline deadline) override;
  std::unique_ptr<Watch> watch(const Scope& scope, const Capture& latest, bool is_press) override;
  std::vector<Layer> layers(const Scope& scope, Deadline deadline) override;
  bool act(const NativeElement& element, const NativeAction& action, Deadline deadline) override;
  std::optional<bool> ask(const NativeElement& element, const Question& question, Deadline deadline) override;
  std::optional<ScrollPosition> scroll(const NativeElement& element, const Scroll& scroll, InputFallback& input,
                                       Deadline deadline) override;
  Placement locate(const NativeElement& element, Deadline deadline) override;
  bool has_focus(const NativeElement& element, Deadline deadline) override;
  Popup popup_at(const NativeElement& element, const Capture& capture) override;
  std::optional<Obstacle> cover_at(const NativeElement& element, const Capture& capture, Point point,
                                   Deadline deadline) override;
  Input& input(const NativeElement& /*element*/, Deadline /*deadline*/) override { return *this; }

 protected:
  // `program` is an installed application's, or else as the caller gave it. Returns its process, or 0 where that is
  // not known.
  virtual int start_program(const std::string& program, const Launching& launching, Deadline deadline) = 0;
  // Empty if the window has gone.
  virtual std::optional<Widget> read(const Window& window, bool with_hidden, Deadline deadline) = 0;
  virtual bool act_on(const Widget& widget, const NativeAction& action, Deadline deadline) = 0;
  // Whether the pointer would reach that window there.
  virtual bool is_clear(const Window& window, Point point) = 0;
  virtual Pixels picture(const Window& window, Deadline deadline) = 0;

 private:
  // Calls `use` with the element as it is now. Throws Obstructed if it is gone, or reads as another.
  template <class Use>
  auto again(const NativeElement& element, Deadline deadline, Use use);
};

}  // namespace handrail::native
