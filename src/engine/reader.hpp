// A screen reader's cursor: TalkBack's on an Android device, and elsewhere a simulated one in the session.
#pragma once

#include "engine/action_run.hpp"

namespace handrail::reader {

struct Stop {
  Nullable<std::string> ref{};
  Nullable<std::string> speech{};
  SparseText role{};
  std::optional<std::string> name{};
  std::optional<AndroidView> native{};
  std::optional<bool> current{};
  std::optional<bool> at_end{};
  std::optional<std::string> selector{};  // For a tab stop that has no node in the tree.
  SparseText left_with{};                 // The keys that leave it, where Tab does not.
};
HANDRAIL_DATA(Stop, (), ref, speech, role, name, native, current, at_end, selector, left_with)

Reply<Stop> describe_stop(Session& session, View& view, NodeIndex at);

Reply<std::vector<Stop>> order(Session& session, const std::string& role, std::optional<int> limit, Format format,
                               Deadline deadline);
Reply<Stop> current(Session& session, Deadline deadline);
Reply<Stop> set(ActionRun& run, const Target& target);
// With a target, only if the cursor is on that.
Reply<Stop> clear(ActionRun& run, const Target& target);
// To the next stop, or the one before, with that role if one is given. At either end the cursor stays.
Reply<Stop> step(ActionRun& run, bool goes_on, const std::string& role);

}  // namespace handrail::reader
