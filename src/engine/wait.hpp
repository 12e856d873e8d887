// Waiting for something to be, or to stop being, on the screen.
#pragma once

#include "engine/session.hpp"

namespace handrail {

// All that are given must hold.
struct Condition {
  std::optional<std::string> text{};
  std::string element{};  // A ref or a locator.
  std::string state{};    // Of `element`; visible if empty.
  std::string url{};      // A part of the address, with * for any characters.
  bool gone = false;      // Waits until none of them holds.
};

// The deadline for one capture of a wait. The last one gets time to finish, even if the wait has none left.
Deadline for_looking(Deadline deadline);

// Fails with Code::timeout.
Reply wait_for(Session& session, const Condition& condition, Deadline deadline);

// Whether it holds in this view.
bool holds(Session& session, const ViewPtr& view, const Condition& condition);

// A state of the model, or visible, hidden, enabled, unchecked or editable. Fails with Code::invalid_args for others.
bool is_in_state(Session& session, const ViewPtr& view, std::string_view target, std::string_view state);

}  // namespace handrail
