#include "engine/changes.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/diff.hpp"
#include "model/rank.hpp"

namespace handrail {
namespace {

// Removals matter less than additions, so they get few lines.
constexpr std::size_t max_removals = 12;
constexpr std::size_t max_announcements = 3;
// Room for the headline and the events around the changes.
constexpr int reserved_tokens = 300;
constexpr int reserved_refs = 3;

Outline outline_of(const Tree& tree, const SnapshotOptions& options) {
  return make_outline(
      tree, {.controls_only = options.controls_only, .with_invisible = options.with_invisible, .in_pieces = true});
}

class Reporter {
 public:
  Reporter(Session& session, const ViewPtr& before, const ViewPtr& after, const SnapshotOptions& options,
           Handle subject)
      : session_(session),
        before_(before),
        after_(after),
        options_(options),
        old_(outline_of(before->tree, options)),
        new_(outline_of(after->tree, options)),
        is_new_page_(before->tree[0].handle != after->tree[0].handle),
        told_{.before = before.get(), .subject = subject, .is_read = !session.is_in_batch} {
    options_.style.focus = false;
    if (options_.budget.tokens != Budget::unlimited)
      options_.budget.tokens -= std::min(reserved_tokens, options_.budget.tokens / 10);
    if (options_.budget.refs != Budget::unlimited)
      options_.budget.refs -= std::min(reserved_refs, options_.budget.refs / 10);
    if (is_new_page_) {
      for (std::uint32_t line = 1; line < new_.lines.size(); ++line) changes_.push_back({Change::Kind::added, line});
    } else {
      find_changes();
    }
  }

  Changes run() {
    if (!is_new_page_) announce();
    const std::vector<bool> shown = choose();
    const auto hidden = static_cast<std::size_t>(std::ranges::count(shown, false));
    const auto arrivals = static_cast<std::size_t>(std::ranges::count_if(changes_, is_arrival));
    const bool is_mostly_new = arrivals > 20 && arrivals * 4 > new_.lines.size() * 3;
    if (options_.format == Format::text && (is_new_page_ || (is_mostly_new && hidden != 0))) {
      options_.style.focus = true;
      result_.text = show(session_, after_, {}, options_).text;
      return std::move(result_);
    }
    if (!is_new_page_ && old_.items[0].name != new_.items[0].name) {
      add_line("~ " + render_header(after_->tree), "changed", {node_data(after_->tree[0])});
    }
    for (std::size_t at = 0; at < changes_.size(); ++at) {
      if (shown[at]) add(changes_[at]);
    }
    if (hidden != 0) add_fold(shown);
    return std::move(result_);
  }

 private:
  static bool is_arrival(const Change& change) { return change.kind != Change::Kind::removed; }

  // An identical line still counts as changed if its ref is stale: the caller needs the new one.
  void find_changes() {
    const std::vector<Change> all = diff({old_, before_->rows()}, {new_, after_->rows()});
    std::ranges::copy_if(all, std::back_inserter(changes_),
                         [](const Change& each) { return each.kind != Change::Kind::same; });
    const std::vector<bool> shown = choose();
    told_.folded.assign(after_->tree.size(), options_.controls_only);
    for (std::size_t at = 0; at < changes_.size(); ++at) {
      if (!is_arrival(changes_[at])) continue;
      for (const Item& item : new_.items_of(new_.lines[changes_[at].line]))
        told_.folded[item.position.node] = !shown[at];
    }
    std::vector<std::vector<Ref>> held(all.size());
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (all[at].kind == Change::Kind::same) held[at] = refs_on(*before_, old_, all[at].old_line, nullptr);
    }
    session_.refs.renew_shown(*after_, told_);
    changes_.clear();
    for (std::size_t at = 0; at < all.size(); ++at) {
      const bool had_refs = std::ranges::any_of(held[at], [](Ref ref) { return ref != 0; });
      if (all[at].kind != Change::Kind::same) {
        changes_.push_back(all[at]);
      } else if (had_refs && !still_hold(held[at], all[at].line)) {
        changes_.push_back({Change::Kind::changed, all[at].line});
      }
    }
  }

  std::vector<Ref> refs_on(View& view, const Outline& outline, std::uint32_t line, const Shown* told) {
    std::vector<Ref> refs;
    for (const Item& item : outline.items_of(outline.lines[line])) {
      if (item.wants_ref)
        refs.push_back(session_.refs.is_bound(view.tree[item.position.node].handle) || told != nullptr
                           ? session_.refs.existing(view, item.position.node, told)
                           : 0);
    }
    return refs;
  }

  bool still_hold(const std::vector<Ref>& held, std::uint32_t line) {
    const std::vector<Ref> now = refs_on(*after_, new_, line, &told_);
    for (std::size_t at = 0; at < std::min(held.size(), now.size()); ++at) {
      if (held[at] != 0 && now[at] == 0) return false;
    }
    // A ref whose element has a new handle is renewed too.
    for (const Item& item : new_.items_of(new_.lines[line])) {
      if (item.wants_ref && !session_.refs.is_bound(after_->tree[item.position.node].handle) &&
          session_.refs.existing(*after_, item.position.node, &told_) != 0)
        session_.refs.assign(*after_, item.position.node, &told_);
    }
    return true;
  }

  // Removals get budget only after changes in dialogs, alerts and the like.
  std::vector<bool> choose() const {
    std::vector<bool> shown(changes_.size(), !options_.budget.is_limited());
    if (!options_.budget.is_limited() || changes_.empty()) return shown;
    const std::vector<Rank> ranks =
        changes_.size() > max_removals ? rank_lines(new_) : std::vector<Rank>(new_.lines.size());
    std::vector<std::pair<Rank, std::size_t>> order;
    for (std::size_t at = 0, removals = 0; at < changes_.size(); ++at) {
      if (is_arrival(changes_[at])) {
        order.emplace_back(ranks[changes_[at].line], at);
      } else if (removals++ < max_removals) {
        order.emplace_back(Rank::form, at);
      }
    }
    std::ranges::sort(order);
    LineCost spent{.tokens = 25, .refs = 1};
    for (const auto& [rank, at] : order) {
      const Outline& outline = is_arrival(changes_[at]) ? new_ : old_;
      const LineCost cost = line_cost(outline, outline.lines[changes_[at].line], options_.style);
      spent = {spent.tokens + cost.tokens, spent.refs + cost.refs};
      if (spent.tokens > options_.budget.tokens || spent.refs > options_.budget.refs) break;
      shown[at] = true;
    }
    return shown;
  }

  void add_line(const std::string& line, std::string_view kind, ChangeData data) {
    result_.text += (result_.text.empty() ? "" : "\n") + line;
    data.change = kind;
    data.line = line;
    if (options_.format == Format::json) result_.data.push_back(std::move(data));
  }

  void add(const Change& change) {
    const bool is_removal = change.kind == Change::Kind::removed;
    const bool is_addition = change.kind == Change::Kind::added;
    const Outline& outline = is_removal ? old_ : new_;
    const Line& line = outline.lines[change.line];
    // Indentation is relative to the outermost of a block of lines that came or went together.
    const bool is_nested = block_ && block_->kind == change.kind && change.line < outline.lines[block_->line].end;
    if (!is_nested) block_ = change;
    std::string text = is_addition ? "+ " : "~ ";
    if (is_removal) text = "- ";
    append_indent(text, line.depth - outline.lines[block_.value_or(change).line].depth);
    const RefSource refs =
        is_removal ? RefSource{.of_node = [](NodeIndex) { return Ref{0}; }} : session_.refs.source(*after_, &told_);
    append_line(text, outline, line, refs, options_.style);
    const auto items = outline.items_of(line);
    const auto with_ref = std::ranges::find(items, true, &Item::wants_ref);
    const Item& main = with_ref != items.end() ? *with_ref : items.back();
    ChangeData data{node_data(outline.node_of(main))};
    if (main.role == Role::text) data.name = main.name;
    if (main.wants_ref && !is_removal) data.ref_id = ref_id(refs.of_node(main.position.node));
    const std::string_view kind = is_addition ? "added" : "changed";
    add_line(text, is_removal ? "removed" : kind, std::move(data));
  }

  void add_fold(const std::vector<bool>& shown) {
    std::vector<std::uint32_t> arrivals;
    std::size_t removals = 0;
    for (std::size_t at = 0; at < changes_.size(); ++at) {
      if (shown[at]) continue;
      if (is_arrival(changes_[at])) {
        arrivals.push_back(changes_[at].line);
      } else {
        ++removals;
      }
    }
    if (removals != 0)
      add_line(fmt::format("- ({} removed)", count_of(removals, "more line")), "removed", {{"more"}, "", removals});
    if (arrivals.empty()) return;
    const auto [first, last] = new_.range_of(arrivals.front(), arrivals.back() + 1);
    const Ref ref = session_.refs.assign_fold_range(*after_, first, last);
    add_line(fmt::format("+ more [e{}] ({} folded)", ref, count_of(arrivals.size(), "line")), "folded",
             {{"more"}, ref_id(ref), arrivals.size()});
  }

  void announce() {
    const Tree& tree = after_->tree;
    std::vector<NodeIndex> regions;
    for (const Change& change : changes_) {
      if (!is_arrival(change) || regions.size() == max_announcements) continue;
      NodeIndex region = new_.items[new_.lines[change.line].last - 1].position.node;
      const NodeIndex source = region;
      while (region != 0 && !tree[region].has(live)) region = tree[region].parent;
      if (region == 0 || std::ranges::count(regions, region) != 0) continue;
      regions.push_back(region);
      // A long live region is a log: only its new entry is announced.
      const std::string text = collapse_space(tree.text_of(tree[region].end - region > 8 ? source : region, 300));
      if (!text.empty()) result_.announcements.push_back(announcement(text));
    }
  }

  Session& session_;
  const ViewPtr& before_;
  const ViewPtr& after_;
  SnapshotOptions options_;
  Outline old_;
  Outline new_;
  bool is_new_page_;
  Shown told_;
  std::vector<Change> changes_;
  std::optional<Change> block_;
  Changes result_;
};

}  // namespace

Changes report_changes(Session& session, const ViewPtr& before, const ViewPtr& after, const SnapshotOptions& options,
                       Handle subject) {
  return Reporter(session, before, after, options, subject).run();
}

bool reads_the_same(const View& before, const View& after) {
  if (before.tree.size() != after.tree.size() || before.tree[0].handle != after.tree[0].handle) return false;
  for (NodeIndex at = 0; at < before.tree.size(); ++at) {
    const Node& was = before.tree[at];
    const Node& now = after.tree[at];
    const bool same_states = ((was.flags ^ now.flags) & all_states & ~focused) == 0;
    if (was.role != now.role || was.name != now.name || was.value != now.value || !same_states) return false;
  }
  return true;
}

}  // namespace handrail
