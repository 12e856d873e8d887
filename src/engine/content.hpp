// What a target holds, in the forms that people work on. An empty `target` is the whole, or its only table.
#pragma once

#include "engine/session.hpp"

namespace handrail::content {

Reply form(Session& session, std::string_view target, Deadline deadline);
// Its text is CSV.
Reply table(Session& session, std::string_view target, Deadline deadline);
Reply markdown(Session& session, std::string_view target, Deadline deadline);

}  // namespace handrail::content
