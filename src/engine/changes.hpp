// The difference between two views, as the caller is told it: within the budget, the most important first.
#pragma once

#include "engine/snapshot.hpp"

namespace handrail {

struct Changes {
  std::string text;  // Empty if nothing changed.
  std::vector<ChangeData> data;
  std::vector<Event> announcements;
};

// A page that is new, or mostly so, is shown as a snapshot rather than as a difference.
// The caller is thereby told of them, so the refs around them go on holding. It has acted on `subject`.
Changes report_changes(Session& session, const ViewPtr& before, const ViewPtr& after, const SnapshotOptions& options,
                       Handle subject = {});

// Whether the two views would read the same.
bool reads_the_same(const View& before, const View& after);

}  // namespace handrail
