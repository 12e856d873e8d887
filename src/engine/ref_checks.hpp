// The moments at which an action holds its element to the rule of engine/binding.hpp.
#pragma once

#include "engine/session.hpp"

namespace handrail {

// Before any input. It watches for a moment where the changes may be a clock's, and fails as Refs::reject does.
// `was_aimed_at`: this action has already found the ref to hold, and has scrolled to it.
Element resolve_to_act(Session& session, Ref ref, ViewPtr view, bool was_aimed_at, Deadline deadline);

// Between the press and the release. It captures again.
std::optional<Error> objection_to_release(Session& session, const Element& element, Deadline deadline);

// Afterwards: where the effect on an element can be read. That is no leave to act on it.
std::optional<NodeIndex> counterpart(const Element& element, View& later);

}  // namespace handrail
