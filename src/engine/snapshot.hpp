// Snapshots and searches of a session's target.
#pragma once

#include "engine/session.hpp"
#include "model/query.hpp"

namespace handrail {

struct SnapshotOptions {
  Format format = Format::text;
  Budget budget{};
  Style style{};
  Target root{};
  std::string selector{};
  bool controls_only = false;
  bool with_invisible = false;
  bool diff = false;
  // After a step from page to page: the header, sidebars and footer that the caller has seen are a line each.
  bool shortens_frame = false;
};

struct ChangeData : NodeData {
  SparseText ref_id{};
  std::optional<std::size_t> count{};  // Of the lines that a `more` stands for.
  std::string_view change{};
  std::string line{};
};
HANDRAIL_DATA(ChangeData, (NodeData), ref_id, count, change, line)

struct WindowName {
  std::string id{};
  std::string title{};
};
HANDRAIL_DATA(WindowName, (), id, title)

// With `diff`, it has only `changes`.
struct Snapshot {
  Usual<std::string> title{};
  Usual<std::string> url{};
  std::optional<std::string> app{};
  std::optional<WindowName> window{};
  Usual<SnapshotNode> tree{};
  std::optional<std::vector<ChangeData>> changes{};
};
HANDRAIL_DATA(Snapshot, (), title, url, app, window, tree, changes)

struct Match : NodeData {
  std::string ref{};
  std::optional<std::string> text{};  // For an element without a name.
  SparseText row{};
};
HANDRAIL_DATA(Match, (NodeData), ref, text, row)

Reply<Snapshot> snapshot(Session& session, const SnapshotOptions& options, Deadline deadline);

// The snapshot after a navigation. A blocking dialog is reported instead of failing the command.
Reply<Snapshot> arrive(Session& session, const SnapshotOptions& options, Deadline deadline);

// Shows a view that was already captured, whole or in part.
Reply<Snapshot> show(Session& session, const ViewPtr& view, const OutlineOptions& part, const SnapshotOptions& options);

struct FindOptions {
  Query query{};
  Target root{};
  std::optional<std::size_t> limit{};  // Without one, JSON has every match and text the first hundred.
  Format format = Format::text;
  Style style{};
};

Reply<std::vector<Match>> find(Session& session, FindOptions options, Deadline deadline);

}  // namespace handrail
