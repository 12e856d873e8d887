// Scrolling by accessibility action or by a swipe, and finding how far it went.
#pragma once

#include "backends/android/transport.hpp"
#include "engine/backend.hpp"

namespace handrail::android {

// Scrolls the nearest scroller around `at` that goes that way or, without `at`, the largest.
ScrollPosition scroll(Transport& transport, const Screen& screen, std::optional<NodeIndex> at, const Scroll& how,
                      Deadline deadline);

}  // namespace handrail::android
