// Scrolling by a scroll bar's value, which needs no pointer and works on a covered window.
#pragma once

#include "backends/atspi/accessible.hpp"

namespace handrail::atspi {

// Whether it clips what is in it.
bool is_scroller(const Accessible& node);
// What scrolls for `node`: itself or the nearest around it; for a window, the largest in it. Null if nothing does.
const Accessible* scroller_for(Application& application, const Accessible& node, bool vertical, Deadline deadline);

ScrollPosition move_bar(Application& application, const Accessible& scroller, const Scroll& scroll, Deadline deadline);
bool scroll_into_view(Application& application, const Accessible& node, const std::function<bool()>& is_in_view,
                      Deadline deadline);

}  // namespace handrail::atspi
