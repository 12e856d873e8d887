// Waiting for something to be, or to stop being, on the screen.
#pragma once

#include "engine/session.hpp"

namespace handrail {

// All that are given must hold.
struct Condition {
  std::optional<std::string> text{};
  Target element{};
  std::string state{};  // Of `element`; visible if empty.
  std::string url{};    // A part of the address, with * for any characters.
  bool gone = false;    // Waits until none of them holds.
};

// The deadline for one capture of a wait. The last one gets time to finish, even if the wait has none left.
Deadline capture_deadline(Deadline deadline);

struct Found {
  bool found = true;
  long long elapsed_ms = 0;
  SparseText ref{};
  SparseText role{};
};
HANDRAIL_DATA(Found, (), found, elapsed_ms, ref, role)

// Fails with Code::timeout.
Reply<Found> wait_for(Session& session, const Condition& condition, Deadline deadline);

// Whether it holds in this view.
bool holds(Session& session, const ViewPtr& view, const Condition& condition);

// A state of the model, or visible, hidden, enabled, unchecked or editable. Fails with Code::invalid_args for others.
bool is_in_state(Session& session, const ViewPtr& view, const Target& target, std::string_view state);

}  // namespace handrail
