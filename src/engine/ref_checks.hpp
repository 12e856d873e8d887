// The points in an action at which its ref is checked against the rule of engine/binding.hpp.
#pragma once

#include "engine/session.hpp"

namespace handrail {

// Before any input. Watches briefly if the changes may be a clock's, and fails as Refs::reject does. `was_aimed_at`:
// this action has already validated the ref and scrolled to it.
Element resolve_to_act(Session& session, Ref ref, ViewPtr view, bool was_aimed_at, std::span<const Target> others,
                       Deadline deadline);

// Between the press and the release. It captures again.
std::optional<Error> check_before_release(Session& session, const Element& element, Deadline deadline);

// After the action: the node on which its effect can be read. It must not be acted on.
std::optional<NodeIndex> counterpart(const Element& element, View& later);

}  // namespace handrail
