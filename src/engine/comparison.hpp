// Two views, as the outlines that a reply would show, and their diff.
#pragma once

#include <algorithm>

#include "engine/snapshot.hpp"
#include "model/diff.hpp"

namespace handrail {

struct Comparison : Noncopyable {
  Comparison(const ViewPtr& earlier, const ViewPtr& later, const SnapshotOptions& options)
      : before(earlier),
        after(later),
        old_outline(outline_of(*earlier, options)),
        new_outline(outline_of(*later, options)),
        old_side(old_outline, earlier->rows()),
        new_side(new_outline, later->rows()),
        changes(diff(old_side, new_side)) {}

  static Outline outline_of(const View& view, const SnapshotOptions& options) {
    return make_outline(
        view.tree,
        {.controls_only = options.controls_only, .with_invisible = options.with_invisible, .in_pieces = true});
  }

  std::size_t count(Change::Kind kind) const {
    return static_cast<std::size_t>(std::ranges::count(changes, kind, &Change::kind));
  }
  // The lines that a reply would print.
  std::size_t arrivals() const {
    return count(Change::Kind::added) + count(Change::Kind::changed) + count(Change::Kind::kept);
  }

  ViewPtr before;
  ViewPtr after;
  Outline old_outline;
  Outline new_outline;
  DiffSide old_side;
  DiffSide new_side;
  std::vector<Change> changes;
};

}  // namespace handrail
