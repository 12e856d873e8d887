// Hit testing: where a touch reaches a widget and nothing else.
#pragma once

#include "backends/android/screen.hpp"

namespace handrail::android {

// The widget, or the root of the window, that would take a touch at `point` that is meant for `at`.
std::optional<NodeIndex> cover_at(const Screen& screen, NodeIndex at, Point point);

// The middle of its box first, then other places to try.
std::vector<Point> points_in(const Rect& box);

}  // namespace handrail::android
