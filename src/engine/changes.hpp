// The difference between two views, as the caller is told it: within the budget, the most important first.
#pragma once

#include "engine/snapshot.hpp"

namespace handrail {

struct Changes {
  std::string text;  // Empty if nothing changed.
  JsonArray json;
  std::vector<Event> announcements;
};

// A page that is new, or mostly so, is shown as a snapshot rather than as a difference.
Changes report_changes(Session& session, const ViewPtr& before, const ViewPtr& after, const SnapshotOptions& options);

// Whether the two views would read the same.
bool reads_the_same(const View& before, const View& after);

}  // namespace handrail
