// The refs of a header, a sidebar or a footer go on from page to page.
#pragma once

#include "engine/session.hpp"
#include "model/page_frame.hpp"

namespace handrail {

// Finds the frame that the caller knows from its last page, and hands its refs on to `view`, of which `outline` was
// made with `shape`. A line whose refs no longer held counts as changed.
std::vector<Repeat> carry_page_frame(Session& session, View& view, const Outline& outline, const OutlineOptions& shape);

}  // namespace handrail
