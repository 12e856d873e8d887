// The actions, written once for every platform.
#pragma once

#include "engine/operation.hpp"

namespace handrail::actions {

struct ScrollResult : ActionResult {
  Nullable<int> moved{};
  std::optional<int> position{};
  std::optional<int> extent{};
  bool at_end = false;
};
HANDRAIL_DATA(ScrollResult, (ActionResult), moved, position, extent, at_end)

ActionReply click(Operation& operation, const Target& target, Click click);
ActionReply menu(Operation& operation, const Target& target);
ActionReply hover(Operation& operation, const Target& target);
ActionReply drag(Operation& operation, const Target& from, const Target& onto);
// With an empty target, the main scroller.
Reply<ScrollResult> scroll(Operation& operation, const Target& target, Scroll scroll);
ActionReply reveal(Operation& operation, const Target& target);
// With an empty target, answers a file chooser that is open.
ActionReply upload(Operation& operation, const Target& target, const std::vector<std::string>& paths);

ActionReply fill(Operation& operation, const Target& target, const std::string& text);
// With an empty target, these go to whatever has the focus.
ActionReply type(Operation& operation, const Target& target, const std::string& text);
ActionReply press(Operation& operation, const Target& target, std::string_view chord);

ActionReply focus(Operation& operation, const Target& target);
ActionReply set_checked(Operation& operation, const Target& target, bool wanted);
ActionReply set_expanded(Operation& operation, const Target& target, bool wanted);
ActionReply toggle(Operation& operation, const Target& target);
ActionReply select(Operation& operation, const Target& target, const std::vector<std::string>& options);

// The element that holds the state for `element`: itself, the control that its text lies in, or the one control
// with that state inside it.
std::optional<NodeIndex> state_holder(const Element& element, std::uint32_t flags);

// A ref to the state holder of `target`. Fails with Code::action_not_supported, saying that it `cannot`.
Target holder_ref(Operation& operation, const Target& target, std::uint32_t flags, std::string_view cannot);

// The names of the actions that an element can take.
std::vector<std::string> supported_by(const Element& element);

}  // namespace handrail::actions
