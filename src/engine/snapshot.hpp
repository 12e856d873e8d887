// Snapshots and searches of a session's target.
#pragma once

#include "engine/session.hpp"
#include "model/query.hpp"

namespace handrail {

struct SnapshotOptions {
  Format format = Format::text;
  Budget budget{};
  Style style{};
  std::string root{};
  std::string selector{};
  bool controls_only = false;
  bool diff = false;
};

Reply snapshot(Session& session, const SnapshotOptions& options, Deadline deadline);

// A snapshot of a page that has just been reached. A dialog in the way is reported instead of failing the command.
Reply arrive(Session& session, const SnapshotOptions& options, Deadline deadline);

// Shows a view that was already captured, whole or in part.
Reply show(Session& session, const ViewPtr& view, const OutlineOptions& part, const SnapshotOptions& options);

struct FindOptions {
  Query query{};
  std::string root{};
  std::optional<std::size_t> limit{};  // Without one, JSON has every match and text the first hundred.
  Format format = Format::text;
  Style style{};
};

Reply find(Session& session, FindOptions options, Deadline deadline);

}  // namespace handrail
