#include "engine/reporter.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "base/tokens.hpp"
#include "model/rank.hpp"

namespace handrail {
namespace {

// Removals matter less than additions, so they get few lines.
constexpr std::size_t max_removals = 12;
constexpr std::size_t max_announcements = 3;
// Room for the headline and the events around the changes.
constexpr int reserved_tokens = 300;
constexpr int reserved_refs = 3;
constexpr std::size_t long_value = 160;
constexpr std::size_t excerpt_margin = 30;

bool is_arrival(const Change& change) { return change.kind != Change::Kind::removed; }

// Of a long value that has changed in one place or not at all: that place, with "…" for the rest. Else nothing.
std::optional<std::string> excerpt(std::string_view was, std::string_view now) {
  if (now.size() < long_value) return std::nullopt;
  // An editor that draws only some lines has lost its first ones.
  if (const std::size_t start = was.find(now.substr(0, long_value / 2)); start != std::string_view::npos)
    was.remove_prefix(start);
  std::size_t first = static_cast<std::size_t>(std::ranges::mismatch(was, now).in2 - now.begin());
  std::size_t kept = 0;
  while (first + kept < std::min(was.size(), now.size()) && was[was.size() - 1 - kept] == now[now.size() - 1 - kept])
    ++kept;
  std::size_t last = std::min(now.size() - kept + excerpt_margin, now.size());
  first = was == now ? 0 : first - std::min(first, excerpt_margin);
  if (was == now) last = excerpt_margin;
  if (last - first > long_value || 2 * (last - first) > now.size()) return std::nullopt;
  const auto is_inside_character = [&](std::size_t at) { return at < now.size() && (now[at] & 0xC0) == 0x80; };
  while (is_inside_character(first)) --first;
  while (is_inside_character(last)) ++last;
  return fmt::format("{}{}{}", first > 0 ? "…" : "", now.substr(first, last - first), last < now.size() ? "…" : "");
}

// For a line that starts with a field.
std::optional<std::string> excerpt_of(const Outline& before, const Outline& after, const Line& line) {
  const Node& now = after.node_of(after.items[line.first]);
  const bool may_have_one = now.has(editable) &&
                            (line.last == line.first + 1 || after.items[line.first + 1].position.offset != 0) &&
                            now.value.size() >= long_value;
  const std::optional<NodeIndex> was = may_have_one ? before.tree->find(now.handle) : std::nullopt;
  return was ? excerpt((*before.tree)[*was].value, now.value) : std::nullopt;
}

}  // namespace

Reporter::Reporter(Session& session, Comparison& comparison, const SnapshotOptions& options, Handle subject)
    : session_(session),
      comparison_(comparison),
      old_(comparison.old_outline),
      new_(comparison.new_outline),
      options_(options),
      told_{.before = comparison.before.get(), .subject = subject, .is_read = !session.is_in_batch} {
  options_.style.focus = false;
  if (options_.budget.tokens != Budget::unlimited)
    options_.budget.tokens -= std::min(reserved_tokens, options_.budget.tokens / 10);
  if (options_.budget.refs != Budget::unlimited)
    options_.budget.refs -= std::min(reserved_refs, options_.budget.refs / 10);
  summaries_ = summarize();
}

std::vector<Summary> Reporter::summarize() const {
  // The rest of a long value stands on lines of its own. An excerpt on the field's line tells of those too.
  boost::unordered_flat_set<std::uint64_t> excerpted;
  std::vector<Change> changes = comparison_.changes;
  for (Change& change : changes) {
    const bool is_paired = change.kind == Change::Kind::same || change.kind == Change::Kind::changed;
    if (!is_paired || new_.items[new_.lines[change.line].first].position.offset != 0 ||
        !excerpt_of(old_, new_, new_.lines[change.line]))
      continue;
    const Node& now = new_.node_of(new_.items[new_.lines[change.line].first]);
    excerpted.insert(now.handle.key());
    if (now.value != old_.node_of(old_.items[old_.lines[change.old_line].first]).value)
      change.kind = Change::Kind::changed;
  }
  std::erase_if(changes, [&](const Change& change) {
    const Outline& outline = is_arrival(change) ? new_ : old_;
    const Item& item = outline.items[outline.lines[change.line].first];
    return item.position.offset != 0 && excerpted.contains(outline.node_of(item).handle.key());
  });
  return summarize_changes(comparison_.old_side, comparison_.new_side, changes,
                           [&](const Line& line) { return session_.told.has(new_, line); });
}

void Reporter::keep_refs() {
  const std::vector<bool> shown = choose(summaries_);
  told_.folded.assign(new_.tree->size(), options_.controls_only);
  for (std::size_t at = 0; at < summaries_.size(); ++at) {
    if (!is_arrival(summaries_[at]) || !summaries_[at].text.empty()) continue;
    for (const Item& item : new_.items_of(new_.lines[summaries_[at].line]))
      told_.folded[item.position.node] = !shown[at];
  }
  std::vector<std::pair<Change*, std::vector<Ref>>> held;
  for (Change& change : comparison_.changes) {
    if (change.old_line == 0) continue;
    std::vector<Ref> refs = refs_held(old_.lines[change.old_line]);
    if (std::ranges::any_of(refs, [](Ref ref) { return ref != 0; })) held.emplace_back(&change, std::move(refs));
  }
  session_.refs.renew_shown(*comparison_.after, told_);
  bool has_lost = false;
  for (const auto& [change, refs] : held) {
    if (keeps_refs(*change, refs) || change->kind == Change::Kind::changed) continue;
    change->kind = Change::Kind::added;
    has_lost = true;
  }
  if (has_lost) summaries_ = summarize();
}

std::vector<Ref> Reporter::refs_held(const Line& old_line) {
  View& before = *comparison_.before;
  const bool is_other_page = before.tree[0].handle != (*new_.tree)[0].handle;
  std::vector<Ref> refs;
  for (const Item& item : old_.items_of(old_line)) {
    if (!item.wants_ref) continue;
    const NodeIndex node = item.position.node;
    const Ref ref = session_.refs.is_bound(before.tree[node].handle) ? session_.refs.existing(before, node) : 0;
    // It may have gone on to another page since.
    refs.push_back(ref == 0 && is_other_page && session_.refs.binding(before.refs[node]) != nullptr ? before.refs[node]
                                                                                                    : ref);
  }
  return refs;
}

bool Reporter::keeps_refs(const Change& change, const std::vector<Ref>& held) {
  View& after = *comparison_.after;
  bool keeps = true;
  std::size_t at = 0;
  for (const Item& item : new_.items_of(new_.lines[change.line])) {
    if (!item.wants_ref || at == held.size()) continue;
    const Ref ref = held[at++];
    const NodeIndex node = item.position.node;
    if (ref == 0 || after.refs[node] != 0) continue;
    if (session_.refs.existing(after, node, &told_) == 0) {
      keeps = route_of(*comparison_.before) == route_of(after) && session_.refs.carry(ref, after, node, told_) && keeps;
    } else if (!session_.refs.is_bound(after.tree[node].handle)) {
      session_.refs.assign(after, node, &told_);
    }
  }
  return keeps;
}

// Removals get budget only after changes in dialogs, alerts and the like.
std::vector<bool> Reporter::choose(const std::vector<Summary>& summaries) const {
  std::vector<bool> shown(summaries.size(), !options_.budget.is_limited());
  if (!options_.budget.is_limited() || summaries.empty()) return shown;
  const std::vector<Rank> ranks =
      summaries.size() > max_removals ? rank_lines(new_) : std::vector<Rank>(new_.lines.size());
  std::vector<std::pair<Rank, std::size_t>> order;
  for (std::size_t at = 0, removals = 0; at < summaries.size(); ++at) {
    if (is_arrival(summaries[at])) {
      order.emplace_back(summaries[at].text.empty() ? ranks[summaries[at].line] : Rank::urgent, at);
    } else if (removals++ < max_removals) {
      order.emplace_back(Rank::form, at);
    }
  }
  std::ranges::sort(order);
  LineCost spent{.tokens = 25, .refs = 1};
  for (const auto& [rank, at] : order) {
    const Summary& summary = summaries[at];
    const LineCost cost = summary.text.empty() ? line_cost(new_, new_.lines[summary.line], options_.style)
                                               : LineCost{estimate_tokens(summary.text) + 6};
    spent = {spent.tokens + cost.tokens, spent.refs + cost.refs};
    if (spent.tokens > options_.budget.tokens || spent.refs > options_.budget.refs) break;
    shown[at] = true;
  }
  return shown;
}

bool Reporter::is_mostly_new() const {
  const std::size_t arrivals = comparison_.arrivals();
  if (arrivals <= 20 || arrivals * 4 <= new_.lines.size() * 3) return false;
  const std::vector<bool> shown = choose(summaries_);
  return std::ranges::count(shown, false) != 0;
}

Changes Reporter::print() {
  if (old_.items[0].name != new_.items[0].name &&
      old_.node_of(old_.items[0]).handle == new_.node_of(new_.items[0]).handle) {
    add_line("~ " + render_header(*new_.tree));
    if (options_.format == Format::json)
      result_.data.push_back({node_data((*new_.tree)[0]), {}, {}, "changed", result_.text});
  }
  return print_lines();
}

Changes Reporter::print_lines() {
  const std::vector<bool> shown = choose(summaries_);
  for (std::size_t at = 0; at < summaries_.size(); ++at) {
    if (shown[at]) add(summaries_[at]);
  }
  add_fold(shown);
  return std::move(result_);
}

void Reporter::add(const Summary& summary) {
  using Kind = Change::Kind;
  if (!summary.text.empty()) {
    const std::string line = (is_arrival(summary) ? "~ " : "- ") + summary.text;
    add_line(line);
    block_.reset();
    return add_data(summary, line);
  }
  const Line& line = new_.lines[summary.line];
  // Indentation is relative to the outermost of a block of lines that came together.
  const bool is_nested = block_ && summary.line < new_.lines[block_->line].end &&
                         (block_->kind == summary.kind || block_->kind == Kind::kept);
  if (!is_nested) block_ = summary;
  std::string text = summary.kind == Kind::added ? "+ " : summary.kind == Kind::kept ? "= " : "~ ";
  append_indent(text, line.depth - new_.lines[block_.value_or(summary).line].depth);
  const RefSource refs = session_.refs.source(*comparison_.after, &told_);
  Style style = options_.style;
  if (summary.kind == Kind::changed && options_.format == Format::text) {
    style.remarks = !std::ranges::equal(old_.items_of(old_.lines[summary.old_line]), new_.items_of(line),
                                        [&](const Item& was, const Item& now) {
                                          return old_.node_of(was).note == new_.node_of(now).note &&
                                                 old_.node_of(was).description == new_.node_of(now).description;
                                        });
  }
  if (const auto part = summary.kind == Kind::changed ? excerpt_of(old_, new_, line) : std::nullopt) {
    Outline field{.tree = new_.tree, .items = {new_.items[line.first]}, .lines = {}};
    field.items[0].value = *part;
    field.items[0].is_excerpt = true;
    append_line(text, field, {.last = 1}, refs, style);
  } else {
    append_line(text, new_, line, refs, style);
  }
  session_.told.add(new_, line);
  add_line(text);
  if (summary.kind != Kind::kept) add_data(summary, text);
}

// A program is told of each line that went.
void Reporter::add_data(const Summary& change, const std::string& line) {
  if (options_.format != Format::json) return;
  const auto add_one = [&](const Outline& outline, std::uint32_t at, std::string_view kind, std::string text) {
    const auto items = outline.items_of(outline.lines[at]);
    const auto with_ref = std::ranges::find(items, true, &Item::wants_ref);
    const Item& main = with_ref != items.end() ? *with_ref : items.back();
    ChangeData& data =
        result_.data.emplace_back(ChangeData{node_data(outline.node_of(main)), {}, {}, kind, std::move(text)});
    if (main.role == Role::text) data.name = main.name;
    if (main.wants_ref && &outline == &new_)
      data.ref_id = ref_id(session_.refs.assign(*comparison_.after, main.position.node, &told_));
  };
  if (is_arrival(change))
    return add_one(new_, change.line, change.kind == Change::Kind::added ? "added" : "changed", line);
  std::uint32_t left = change.count;
  for (const Change& each : comparison_.changes) {
    if (is_arrival(each) || each.line < change.line || left == 0 || removals_ == max_removals) continue;
    std::string text = "- ";
    append_line(text, old_, old_.lines[each.line], {.of_node = [](NodeIndex) { return Ref{0}; }}, options_.style);
    add_one(old_, each.line, "removed", std::move(text));
    --left;
    ++removals_;
  }
}

void Reporter::add_fold(const std::vector<bool>& shown) {
  std::vector<std::uint32_t> arrivals;
  std::size_t removals = 0;
  std::size_t all_removals = 0;
  for (std::size_t at = 0; at < summaries_.size(); ++at) {
    if (!is_arrival(summaries_[at])) all_removals += summaries_[at].count;
    if (shown[at]) continue;
    if (is_arrival(summaries_[at])) {
      arrivals.push_back(summaries_[at].line);
    } else {
      removals += summaries_[at].count;
    }
  }
  const bool is_json = options_.format == Format::json;
  if (is_json) removals = all_removals - removals_;
  if (removals != 0) {
    const std::string line = fmt::format("- ({} removed)", count_of(removals, "more line"));
    add_line(line);
    if (is_json) result_.data.push_back({{"more"}, "", removals, "removed", line});
  }
  if (arrivals.empty()) return;
  const auto [first, last] = new_.range_of(arrivals.front(), arrivals.back() + 1);
  const Ref ref = session_.refs.assign_fold_range(*comparison_.after, first, last);
  const std::string line = fmt::format("+ more [e{}] ({} folded)", ref, count_of(arrivals.size(), "line"));
  add_line(line);
  if (is_json) result_.data.push_back({{"more"}, ref_id(ref), arrivals.size(), "folded", line});
}

std::vector<Event> Reporter::announcements() const {
  const Tree& tree = *new_.tree;
  std::vector<NodeIndex> regions;
  std::vector<Event> events;
  for (const Change& change : comparison_.changes) {
    if ((change.kind != Change::Kind::added && change.kind != Change::Kind::changed) ||
        regions.size() == max_announcements)
      continue;
    NodeIndex region = new_.items[new_.lines[change.line].last - 1].position.node;
    const NodeIndex source = region;
    while (region != 0 && !tree[region].has(live)) region = tree[region].parent;
    if (region == 0 || std::ranges::count(regions, region) != 0) continue;
    regions.push_back(region);
    // A long live region is a log: only its new entry is announced.
    const std::string text = collapse_space(tree.text_of(tree[region].end - region > 8 ? source : region, 300));
    if (!text.empty()) events.push_back(announcement(text));
  }
  return events;
}

}  // namespace handrail
