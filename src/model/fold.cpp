#include "model/fold.hpp"

#include <algorithm>
#include <map>

#include "base/text.hpp"
#include "model/rank.hpp"

namespace handrail {
namespace {

constexpr LineCost fold_cost{.tokens = 19, .refs = 1};

// The share of the budget that a rank may take in the first pass, before lower ranks get any.
double first_share(Rank rank) {
  switch (rank) {
    case Rank::urgent:
      return 0.6;
    case Rank::in_view:
      return 0.5;
    case Rank::form:
    case Rank::run_in_view:
      return 0.25;
    case Rank::landmark:
    case Rank::page_frame:
    case Rank::heading:
      return 0.15;
    case Rank::subheading:
      return 0.1;
    default:
      return 0;
  }
}

class Folder {
 public:
  Folder(const Outline& outline, const Budget& budget, const std::function<LineCost(const Line&)>& cost_of)
      : outline_(outline),
        lines_(outline.lines),
        budget_(budget),
        cost_of_(cost_of),
        shown_(lines_.size()),
        previous_(lines_.size(), 0) {
    shown_[0] = true;
    for (std::uint32_t at = 1; at < lines_.size(); ++at) {
      if (const std::uint32_t next = next_sibling(at); next != 0) previous_[next] = at;
    }
  }

  Folding run() {
    std::vector<Rank> ranks(lines_.size(), Rank::below);
    if (budget_.is_limited() && !budget_.in_reading_order) ranks = rank_lines(outline_);
    std::vector<std::uint32_t> wanted;
    for (std::uint32_t at = 1; at < lines_.size(); ++at) {
      if (is_within_depth(at) && ranks[at] != Rank::catalogue) wanted.push_back(at);
    }
    if (!show_all(wanted)) show_by_rank(wanted, ranks);
    return entries();
  }

 private:
  bool is_within_depth(std::uint32_t at) const { return static_cast<int>(lines_[at].depth) <= budget_.depth; }

  std::uint32_t next_sibling(std::uint32_t at) const {
    return lines_[at].end < lines_[lines_[at].parent].end ? lines_[at].end : 0;
  }

  void reset() {
    std::fill(shown_.begin() + 1, shown_.end(), false);
    spent_ = fold_cost;
  }

  // Showing a line removes, shortens or splits the fold that held it, and adds a fold for its children.
  LineCost price(std::uint32_t at) const {
    const auto is_hidden = [&](std::uint32_t sibling) { return sibling != 0 && !shown_[sibling] ? 1 : 0; };
    const int folds = is_hidden(previous_[at]) + is_hidden(next_sibling(at)) - 1 + (lines_[at].end > at + 1 ? 1 : 0);
    const LineCost own = cost_of_(lines_[at]);
    return {own.tokens + folds * fold_cost.tokens, own.refs + folds * fold_cost.refs};
  }

  // Shows a line and the lines around it, if all of them fit.
  bool show(std::uint32_t at, const LineCost& limit) {
    std::vector<std::uint32_t> path;
    LineCost total = spent_;
    for (; !shown_[at]; at = lines_[at].parent) {
      path.push_back(at);
      if (!budget_.is_limited()) continue;
      const LineCost cost = price(at);
      total = {total.tokens + cost.tokens, total.refs + cost.refs};
      if (total.tokens > limit.tokens + 2 * fold_cost.tokens) return false;
    }
    if (!path.empty() && (total.tokens > limit.tokens || total.refs > limit.refs)) return false;
    for (const std::uint32_t line : path) shown_[line] = true;
    spent_ = total;
    return true;
  }

  LineCost whole_budget() const { return {static_cast<double>(budget_.tokens), budget_.refs}; }

  bool show_all(const std::vector<std::uint32_t>& wanted) {
    reset();
    // Temporary folds disappear by the end, so only the final total must fit the budget.
    const LineCost roomy{budget_.tokens + 1000.0, budget_.refs == Budget::unlimited ? budget_.refs : budget_.refs + 50};
    return std::ranges::all_of(wanted, [&](std::uint32_t at) { return show(at, roomy); }) &&
           spent_.tokens <= budget_.tokens && spent_.refs <= budget_.refs;
  }

  void show_by_rank(std::vector<std::uint32_t> wanted, const std::vector<Rank>& ranks) {
    reset();
    // The focus and a dialog's own line come before the dialog's content, however long that is.
    for (const std::uint32_t at : wanted) {
      const auto has_focus = [&](const Item& item) { return outline_.node_of(item).has(focused); };
      if (ranks[at] == Rank::urgent && std::ranges::any_of(outline_.items_of(lines_[at]), has_focus)) {
        show(at, whole_budget());
      }
    }
    std::ranges::stable_sort(wanted, {}, [&](std::uint32_t at) { return ranks[at]; });
    for (const bool is_first_round : {true, false}) {
      for (auto first = wanted.begin(); first != wanted.end();) {
        const Rank rank = ranks[*first];
        const auto last = std::find_if(first, wanted.end(), [&](std::uint32_t at) { return ranks[at] != rank; });
        const LineCost limit = is_first_round ? share_of_budget(first_share(rank)) : whole_budget();
        // Stopping at the first line that does not fit keeps what is shown contiguous.
        while (first != last && show(*first, limit)) ++first;
        first = last;
      }
    }
    // Show any line that costs no more than its fold would.
    for (const std::uint32_t at : wanted) {
      const bool is_alone = shown_[lines_[at].parent] && shown_[previous_[at]] && shown_[next_sibling(at)];
      if (is_alone) show(at, spent_);
    }
    if (budget_.in_reading_order) ensure_progress();
  }

  LineCost share_of_budget(double share) const {
    return {std::min<double>(budget_.tokens, spent_.tokens + share * budget_.tokens),
            static_cast<int>(std::min<double>(budget_.refs, spent_.refs + share * budget_.refs))};
  }

  // Opening a fold must reveal something, however small the budget.
  void ensure_progress() {
    for (std::uint32_t at = 1; at < std::min<std::size_t>(lines_.size(), 3) && is_within_depth(at); ++at) {
      if (lines_[at].parent == at - 1) shown_[at] = true;
    }
  }

  Folding entries() const {
    Folding folding;
    for (std::uint32_t at = 1; at < lines_.size();) {
      if (shown_[at]) {
        folding.push_back({.line = at++});
        continue;
      }
      const std::uint32_t parent = lines_[at].parent;
      std::uint32_t end = at;
      while (end < lines_[parent].end && !shown_[end]) end = lines_[end].end;
      const bool is_whole = parent != 0 && at == parent + 1 && end == lines_[parent].end;
      folding.push_back({.line = at, .folded_end = end, .is_whole_content = is_whole});
      at = end;
    }
    return folding;
  }

  const Outline& outline_;
  const std::vector<Line>& lines_;
  const Budget& budget_;
  const std::function<LineCost(const Line&)>& cost_of_;
  std::vector<bool> shown_;
  std::vector<std::uint32_t> previous_;
  LineCost spent_;
};

}  // namespace

Folding fold(const Outline& outline, const Budget& budget, const std::function<LineCost(const Line&)>& cost_of) {
  return Folder(outline, budget, cost_of).run();
}

std::string summarize(const Outline& outline, const Entry& entry) {
  std::map<Role, std::size_t> counts;
  std::size_t words = 0;
  for (std::uint32_t at = outline.lines[entry.line].first; at < outline.lines[entry.folded_end - 1].last; ++at) {
    const Item& item = outline.items[at];
    if (item.role == Role::text) words += 1 + static_cast<std::size_t>(std::ranges::count(item.name, ' '));
    if (is(item.role, control) || item.role == Role::row || item.role == Role::heading) ++counts[item.role];
  }
  std::vector<std::pair<std::size_t, std::string_view>> kinds;
  kinds.reserve(counts.size());
  for (const auto& [role, count] : counts) kinds.emplace_back(count, role_name(role));
  std::ranges::sort(kinds, std::greater());
  // Headings come first: they show that the fold holds more than the rest of one section.
  std::ranges::stable_partition(kinds, [](const auto& kind) { return kind.second == role_name(Role::heading); });
  std::vector<std::string> parts;
  for (const auto& [count, name] : kinds) {
    if (parts.size() < (words == 0 ? 3 : 2)) parts.push_back(count_of(count, name));
  }
  if (words != 0) parts.push_back(count_of(words, "word"));
  return parts.empty() ? count_of(entry.folded_end - entry.line, "line") : join(parts, ", ");
}

}  // namespace handrail
