// A screen reader's cursor: TalkBack's own on an Android device, and elsewhere one that only the session knows.
#pragma once

#include "engine/operation.hpp"

namespace handrail::reader {

Reply order(Session& session, const std::string& role, std::optional<int> limit, Format format, Deadline deadline);
Reply current(Session& session, Deadline deadline);
Reply set(Operation& operation, std::string_view target);
// With a target, only if the cursor is on that.
Reply clear(Operation& operation, std::string_view target);
// To the next stop, or the one before, with that role if one is given. At either end the cursor stays.
Reply step(Operation& operation, bool goes_on, const std::string& role);

}  // namespace handrail::reader
