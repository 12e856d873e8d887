#include "backends/web/driver.hpp"

namespace handrail::web {

void Driver::cancel_drag(Deadline deadline) {
  const std::optional<Point> origin = std::exchange(drag_origin, std::nullopt);
  if (!origin) return;
  try {
    // A drag whose start was blocked by a dialog begins only now.
    call(top_frame(), "nextFrame", {}, deadline);
  } catch (const Error& error) {
    if (error.code == Code::dialog_open) drag_origin = origin;
    if (error.code != Code::stale_ref) return;
  }
  input().drag(PointerEvent::Phase::cancel, *origin, drag_modifiers, deadline);
}

}  // namespace handrail::web
