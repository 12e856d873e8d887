// Calls into page/webdriver_bridge.ts. Each call first switches the session to its window and frame.
#pragma once

#include "backends/web/driver.hpp"
#include "backends/web/events.hpp"
#include "backends/webdriver/remote.hpp"

namespace handrail::webdriver {

struct Answer {
  Json data;
  JsonArray elements;  // As the protocol names them.
};

// The window that the session was in has closed.
struct WindowGone : web::DocumentGone {};

// A top frame's id is its window's handle. An inner one's is its parent's, a line end, and its element's number there.
class Frames {
 public:
  Frames(Remote& remote, web::Events& events) : remote_(remote), events_(events) {}

  // Throws DocumentGone, or fails with Code::dialog_open. `first` is passed as it is, before the arguments.
  Answer call(const web::FrameId& frame, std::string_view function, const JsonArray& arguments, Deadline deadline,
              const Json& first = nullptr);
  // As call(), where `first` is JavaScript. Throws Refusal if that does not compile.
  Answer call_with_code(const web::FrameId& frame, std::string_view function, const JsonArray& arguments,
                        Deadline deadline, std::string_view first);
  Json walk(const web::FrameId& frame, const JsonObject& options, Deadline deadline);
  std::optional<web::FrameId> frame_in(const web::FrameId& parent, std::uint32_t element, Deadline deadline);

  void enter(const web::FrameId& frame, Deadline deadline);
  // Call it after anything that may have switched the session's window or frame.
  void forget_context(bool keeps_window = true);
  // Throws handrail's error for the protocol errors that any command can meet. Returns for any other.
  void explain(const Refusal& refusal, Deadline deadline);

  // The open dialog's text. It is reported as an event once.
  std::optional<std::string> dialog(Deadline deadline);
  void forget_dialog();
  // Whether the page has broken the driver's own scripts.
  bool bypasses_driver() const { return bypasses_driver_; }

  // The frame that was last read with the focus in it, or that has since been given it.
  web::FrameId focus;

 private:
  Json run_by_devtools(const std::string& script, const JsonArray& arguments, Deadline deadline);
  Answer run(const web::FrameId& frame, const std::string& call, const JsonArray& arguments, Deadline deadline);

  Remote& remote_;
  web::Events& events_;
  std::string window_;
  std::optional<web::FrameId> place_;
  std::map<web::FrameId, Json> owners_;  // The <iframe> of each inner frame.
  bool has_announced_dialog_ = false;
  bool bypasses_driver_ = false;
};

// WebDriver does not report a dialog's type.
std::string dialog_wording(std::string_view text);

}  // namespace handrail::webdriver
