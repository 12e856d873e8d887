// What all input to an element of a page needs: a point to aim at, and guards that see where the input lands.
#pragma once

#include "backends/web/documents.hpp"

namespace handrail::web {

class Gesture {
 public:
  Gesture(Driver& its_driver, const Documents& its_documents, const ActionTarget& its_target, Deadline its_deadline)
      : driver(its_driver), documents(its_documents), target(its_target), deadline(its_deadline) {}

  // Calls the walker before any input is sent, so any problem with the element is an obstacle.
  Json ask(const ActionTarget& subject, std::string_view function, JsonArray arguments = {});
  // A call that is itself the edit, and so may raise a dialog or leave the page.
  Json ask_to_edit(std::string_view function, JsonArray arguments);

  void guard(Handle element);
  // Returns what each guard saw, the target's first.
  std::vector<std::string> disarm_guards();
  void require_landing();

  Point aim(bool guarded);
  // From the coordinates of the element's frame to those of the viewport.
  Point lift(Handle element, Point point, bool guarded);
  // Keys and edits need no hit test, but an overlay over the whole frame still blocks them.
  void check_frames();

  Driver& driver;
  const Documents& documents;
  const ActionTarget& target;
  Deadline deadline;
  Outcome outcome;

 private:
  std::vector<FrameId> guarded_;
};

inline Point point_of(const Json& json) { return {int_at(json, "x"), int_at(json, "y")}; }

void perform_drag(Gesture& gesture, const Drag& drag);

}  // namespace handrail::web
