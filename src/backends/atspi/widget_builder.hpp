// Turns a window's objects into widgets. Where a toolkit's structure differs from ARIA's (flat trees, tables without
// rows, pages inside their tabs), it is rebuilt here.
#pragma once

#include "backends/atspi/accessible.hpp"
#include "backends/native/widget.hpp"

namespace handrail::atspi {

// `place` turns a box of a node's into the screen's coordinates. Without it the widgets have no boxes.
using Placer = std::function<Rect(const Accessible&, Rect)>;
native::Widget shape(Application& application, const Accessible& window, const CaptureOptions& options,
                     const Placer& place);

// NOLINTNEXTLINE(cppcoreguidelines-pro-type-const-cast): accessible_of() makes it const again.
inline std::shared_ptr<void> as_native(const Accessible& raw) {
  return {std::shared_ptr<void>(), const_cast<Accessible*>(&raw)};
}
// It lives as long as the widget's window.
inline const Accessible& accessible_of(const native::Widget& widget) {
  return *static_cast<const Accessible*>(widget.native.get());
}

}  // namespace handrail::atspi
