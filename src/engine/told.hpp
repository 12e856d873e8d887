// What a session's caller knows of its target, from the last whole snapshot and the replies since.
#pragma once

#include <boost/unordered/unordered_flat_set.hpp>

#include "engine/view.hpp"

namespace handrail {

class Told {
 public:
  // The view that the next reply tells the changes of. Null before the first snapshot.
  const ViewPtr& view() const { return view_; }
  // Those that a new page or a dialog has taken the place of, the latest last.
  const std::vector<ViewPtr>& earlier() const { return earlier_; }
  bool has(const Outline& outline, const Line& line) const { return lines_.contains(key_of(outline, line)); }

  void add(const Outline& outline, const Line& line) { lines_.insert(key_of(outline, line)); }
  // `may_return` is for a view that has been replaced, rather than changed.
  void move_on(ViewPtr view, bool may_return) {
    if (may_return && view_ && view_->tree.size() <= max_earlier_nodes) earlier_.push_back(view_);
    if (earlier_.size() > max_earlier) earlier_.erase(earlier_.begin());
    if (lines_.size() > max_lines) lines_.clear();
    view_ = std::move(view);
  }

 private:
  static constexpr std::size_t max_earlier = 4;
  static constexpr NodeIndex max_earlier_nodes = 20'000;
  static constexpr std::size_t max_lines = 200'000;

  ViewPtr view_;
  std::vector<ViewPtr> earlier_;
  boost::unordered_flat_set<Hash> lines_;
};

}  // namespace handrail
