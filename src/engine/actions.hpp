// The actions, written once for every platform. `target` is a ref or a locator.
#pragma once

#include "engine/operation.hpp"

namespace handrail::actions {

Reply click(Operation& operation, std::string_view target, Click click);
Reply menu(Operation& operation, std::string_view target);
Reply hover(Operation& operation, std::string_view target);
Reply drag(Operation& operation, std::string_view from, std::string_view onto);
// With an empty target, the main scroller.
Reply scroll(Operation& operation, std::string_view target, Scroll scroll);
Reply reveal(Operation& operation, std::string_view target);
// With an empty target, answers a file chooser that is open.
Reply upload(Operation& operation, std::string_view target, const std::vector<std::string>& paths);

Reply fill(Operation& operation, std::string_view target, const std::string& text);
// With an empty target, these go to whatever has the focus.
Reply type(Operation& operation, std::string_view target, const std::string& text);
Reply press(Operation& operation, std::string_view target, std::string_view chord);

Reply focus(Operation& operation, std::string_view target);
Reply set_checked(Operation& operation, std::string_view target, bool wanted);
Reply set_expanded(Operation& operation, std::string_view target, bool wanted);
Reply toggle(Operation& operation, std::string_view target);
Reply select(Operation& operation, std::string_view target, const std::vector<std::string>& options);

// The element that holds the state for `element`: itself, the control that its text lies in, or the one control
// with that state inside it.
std::optional<NodeIndex> state_holder(const Element& element, std::uint32_t flags);

// A ref to the state holder of `target`. Fails with Code::action_not_supported, saying that it `cannot`.
std::string holder_ref(Operation& operation, std::string_view target, std::uint32_t flags, std::string_view cannot);

// The names of the actions that an element can take.
std::vector<std::string> supported_by(const Element& element);

}  // namespace handrail::actions
