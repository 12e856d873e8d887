#include "engine/browsing.hpp"

namespace handrail {

DevTools& Browsing::devtools(std::string_view what) {
  if (auto* const found = dynamic_cast<DevTools*>(this)) return *found;
  throw Error(Code::action_not_supported, "WebDriver cannot " + std::string(what), "Use Chromium without --webdriver.");
}

bool Browsing::warns_before_leaving(Deadline deadline) {
  // Browsers show the beforeunload prompt only after user input.
  constexpr auto script = R"((() => {
    const event = document.createEvent('BeforeUnloadEvent');
    event.initEvent('beforeunload', false, true);
    return navigator.userActivation.hasBeenActive && (!dispatchEvent(event) || event.returnValue !== '');
  })())";
  try {
    return evaluate(script, deadline.within(Millis(1000))) == Json(true);
  } catch (const Error&) {
    // A frozen or closed page cannot warn.
    return false;
  }
}

}  // namespace handrail
