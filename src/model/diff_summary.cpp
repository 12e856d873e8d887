#include "model/diff_summary.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/text.hpp"
#include "model/render.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_listed = 3;
constexpr std::size_t max_ordered = 200;
constexpr std::size_t max_label = 40;

class Summarizer {
 public:
  Summarizer(const DiffSide& before, const DiffSide& after, std::span<const Change> changes,
             const std::function<bool(const Line&)>& is_known)
      : old_(before.outline), after_(after), new_(after.outline), changes_(changes), is_known_(is_known) {}

  std::vector<Summary> run() {
    find_moves();
    for (const Change& change : changes_) {
      if (change.kind != Kind::changed) continue;
      for (const Item& item : new_.items_of(new_.lines[change.line]).subspan(1))
        joined_.insert(identity_of(new_, item));
    }
    for (std::size_t at = 0; at < changes_.size(); ++at) {
      const Change& change = changes_[at];
      if (change.kind == Kind::removed) {
        if (is_regrouped(change.line)) continue;
        if (removals_.empty()) removals_place_ = summaries_.size();
        removals_.push_back(change.line);
        continue;
      }
      if (change.kind != Kind::kept && change.kind != Kind::added) end_removals();
      if (const auto move = moves_.find(change.line); move != moves_.end()) summaries_.push_back(move->second);
      const bool is_new = change.kind == Kind::moved && (!is_known_(new_.lines[change.line]) || has_changed(change));
      if (is_new || (change.kind == Kind::same && spelled_.contains(change.line))) {
        summaries_.push_back(
            {{is_new && has_changed(change) ? Kind::changed : Kind::kept, change.line, change.old_line}});
      } else if (change.kind == Kind::moved && spelled_.contains(change.line)) {
        summaries_.push_back({{Kind::kept, change.line, change.old_line}});
      } else if (change.kind != Kind::same && change.kind != Kind::moved) {
        summaries_.push_back({change});
      }
    }
    end_removals();
    return std::move(summaries_);
  }

 private:
  using Kind = Change::Kind;

  bool has_changed(const Change& change) const {
    return key_of(old_, old_.lines[change.old_line]) != key_of(new_, new_.lines[change.line]);
  }

  static Hash identity_of(const Outline& outline, const Item& item) {
    return mix(outline.node_of(item).handle.key(), hash_of(item.name));
  }

  // All of it is still there, on another line.
  bool is_regrouped(std::uint32_t old_line) const {
    return !joined_.empty() && std::ranges::all_of(old_.items_of(old_.lines[old_line]), [&](const Item& item) {
      return joined_.contains(identity_of(old_, item));
    });
  }

  void end_removals() {
    std::vector<Summary> blocks;
    for (const std::uint32_t line : removals_) {
      if (!blocks.empty() && line < old_.lines[blocks.back().line].end) {
        ++blocks.back().count;
      } else {
        blocks.push_back({{Kind::removed, line}});
      }
    }
    for (Summary& block : blocks.size() <= max_listed ? std::span(blocks) : std::span<Summary>()) {
      block.text = brief_line(old_, old_.lines[block.line]);
      if (block.count > 1) block.text += fmt::format(" ({} lines)", block.count);
      if (block.count < old_.lines[block.line].end - block.line) block.text += " (not what is in it)";
    }
    if (blocks.size() > max_listed) {
      blocks = {{{Kind::removed, removals_.front()},
                 static_cast<std::uint32_t>(removals_.size()),
                 fmt::format("{} … {} ({} lines)", brief_line(old_, old_.lines[blocks.front().line]),
                             brief_line(old_, old_.lines[blocks.back().line]), removals_.size())}};
    }
    summaries_.insert(summaries_.begin() + static_cast<std::ptrdiff_t>(removals_.empty() ? 0 : removals_place_),
                      blocks.begin(), blocks.end());
    removals_.clear();
  }

  // A record by its label, since its nearest line may be a button that all records have.
  std::string name_of(std::uint32_t line) const {
    const std::string_view label = after_.labels[line];
    const bool has_line = is(new_.items[new_.lines[line].first].role, record);
    return label.empty() || has_line ? brief_line(new_, new_.lines[line]) : quote_brief(label, max_label);
  }

  std::string place_of(const Summary& move) const {
    const std::uint32_t parent = new_.lines[move.line].parent;
    std::uint32_t previous = 0;
    for (std::uint32_t at = parent + 1; at < move.line; at = new_.lines[at].end) previous = at;
    if (previous != 0) return "after " + name_of(previous);
    const std::uint32_t next = move.line + move.count;
    if (next < new_.lines[parent].end && new_.lines[next].parent == parent) return "before " + name_of(next);
    if (parent == 0) return "to the top";
    return fmt::format("into {}{}", brief_line(new_, new_.lines[parent]),
                       parent > 1 ? " after " + name_of(parent - 1) : "");
  }

  // Many moves in one list are its new order: by its records' labels if those tell them apart, or else in full.
  void reorder(std::uint32_t parent, const std::vector<Summary>& moves) {
    std::vector<std::uint32_t> siblings;
    for (std::uint32_t at = parent + 1; at < new_.lines[parent].end; at = new_.lines[at].end) {
      const bool is_among = at >= moves.front().line && at <= moves.back().line;
      if (is_among || !after_.labels[at].empty()) siblings.push_back(at);
    }
    std::vector<std::string> labels;
    bool are_known = true;
    for (const std::uint32_t at : siblings) {
      const std::string label = quote_brief(after_.labels[at], max_label);
      const auto items = new_.items_of(new_.lines[at]);
      if (std::ranges::count(items, Role::columnheader, &Item::role) != 0) continue;
      are_known = are_known && !after_.labels[at].empty() && is_known_(new_.lines[at]);
      if (labels.empty() || labels.back() != label || is(items.front().role, record)) labels.push_back(label);
    }
    if (are_known && labels.size() <= max_ordered && std::set(labels.begin(), labels.end()).size() == labels.size()) {
      Summary& order = moves_.emplace(moves.front().line, moves.front()).first->second;
      order.text = "the order is now " + join(labels, ", ");
      order.count = 0;
      return;
    }
    for (const std::uint32_t at : siblings) {
      for (std::uint32_t inner = at; inner < new_.lines[at].end; ++inner) spelled_.insert(inner);
    }
    Summary& order = moves_.emplace(siblings.front(), moves.front()).first->second;
    std::tie(order.line, order.count, order.text) = std::tuple(siblings.front(), 0, "these are in a new order:");
  }

  void find_moves() {
    std::map<std::uint32_t, std::vector<Summary>> by_parent;
    Summary* open = nullptr;
    for (const Change& change : changes_) {
      if (change.kind != Kind::moved) continue;
      const bool goes_on = open != nullptr && (change.line < new_.lines[open->line].end ||
                                               (change.line == open->line + open->count &&
                                                !is(new_.items[new_.lines[change.line].first].role, record) &&
                                                after_.labels[change.line] == after_.labels[open->line] &&
                                                change.old_line == open->old_line + open->count));
      if (goes_on) {
        open->count = change.line - open->line + 1;
      } else {
        open = &by_parent[new_.lines[change.line].parent].emplace_back(Summary{change});
      }
    }
    for (auto& [parent, moves] : by_parent) {
      if (moves.size() > max_listed) reorder(parent, moves);
      for (Summary& move : moves.size() > max_listed ? std::span<Summary>() : std::span(moves)) {
        const bool is_flat = move.line + move.count > new_.lines[move.line].end;
        move.text = fmt::format("{} moved {}",
                                is_flat && after_.labels[move.line].empty()
                                    ? fmt::format("{} ({} lines)", name_of(move.line), move.count)
                                    : name_of(move.line),
                                place_of(move));
        moves_.emplace(move.line, move);
      }
    }
  }

  const Outline& old_;
  const DiffSide& after_;
  const Outline& new_;
  std::span<const Change> changes_;
  const std::function<bool(const Line&)>& is_known_;
  std::vector<Summary> summaries_;
  std::vector<std::uint32_t> removals_;  // Those that no line that stays unsaid lies between.
  std::size_t removals_place_ = 0;
  std::map<std::uint32_t, Summary> moves_;
  std::set<Hash> joined_;            // The items that follow another on a line that has changed.
  std::set<std::uint32_t> spelled_;  // Lines that are said again, for their order.
};

}  // namespace

std::vector<Summary> summarize_changes(const DiffSide& before, const DiffSide& after, std::span<const Change> changes,
                                       const std::function<bool(const Line&)>& is_known) {
  return Summarizer(before, after, changes, is_known).run();
}

}  // namespace handrail
