#include "engine/browsing.hpp"

namespace handrail {

bool Browsing::warns_before_leaving(Deadline deadline) {
  // Browsers ask only in a page that has had input.
  constexpr auto script = R"((() => {
    const event = document.createEvent('BeforeUnloadEvent');
    event.initEvent('beforeunload', false, true);
    return navigator.userActivation.hasBeenActive && (!dispatchEvent(event) || event.returnValue !== '');
  })())";
  try {
    return evaluate(script, deadline.within(Millis(1000))) == Json(true);
  } catch (const Error&) {
    // A page that is stuck or gone has nothing to say.
    return false;
  }
}

}  // namespace handrail
