#include "engine/changes.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"
#include "engine/frame_refs.hpp"
#include "engine/reporter.hpp"

namespace handrail {
namespace {

constexpr std::size_t min_returned_lines = 3;
constexpr Budget catching_up{.tokens = 1500, .refs = 100};

bool is_same_document(const View& one, const View& other) { return one.tree[0].handle == other.tree[0].handle; }

Changes as_snapshot(Session& session, const ViewPtr& view, SnapshotOptions options) {
  options.shortens_frame = !options.diff;
  return {.text = show(session, view, {}, options).text};
}

Changes report(Session& session, Comparison& comparison, const SnapshotOptions& options, Handle subject) {
  Reporter reporter(session, comparison, options, subject);
  std::vector<Event> announcements =
      is_same_document(*comparison.before, *comparison.after) ? reporter.announcements() : std::vector<Event>();
  reporter.keep_refs();
  if (session.is_quiet) return {.announcements = std::move(announcements)};
  Changes changes = options.format == Format::text && reporter.is_mostly_new()
                        ? as_snapshot(session, comparison.after, options)
                        : reporter.print();
  changes.announcements = std::move(announcements);
  return changes;
}

Changes report_new_page(Session& session, const ViewPtr& view, const SnapshotOptions& options) {
  if (session.is_quiet) return {};
  if (options.format == Format::text) return as_snapshot(session, view, options);
  TreeBuilder nothing;
  nothing.open({.role = Role::document});
  nothing.close();
  Comparison everything(std::make_shared<View>(nothing.finish()), view, options);
  return Reporter(session, everything, options, {}).print();
}

// A page that has come back: from behind a dialog or a menu, or by being loaded again. Null if the caller knows none.
std::unique_ptr<Comparison> compare_with_earlier(Session& session, const ViewPtr& after, const SnapshotOptions& options,
                                                 std::size_t arrivals) {
  std::vector<ViewPtr> views = session.told.earlier();
  if (session.told.view() && !is_same_document(*session.told.view(), *after)) views.push_back(session.told.view());
  for (const ViewPtr& earlier : views | std::views::reverse) {
    const bool is_same_page = is_same_document(*earlier, *after) ? route_of(*earlier) == route_of(*after)
                                                                 : page_of(*earlier) == page_of(*after);
    if (!is_same_page || earlier->tree[0].name != after->tree[0].name || earlier->tree.first_with(unread)) continue;
    auto comparison = std::make_unique<Comparison>(earlier, after, options);
    const Outline& outline = comparison->new_outline;
    std::size_t known = 0;
    for (const Change& change : comparison->changes) {
      if (change.kind != Change::Kind::same) continue;
      const Line& line = outline.lines[change.line];
      // In one document, a view that was made anew may be another record's. In another, the folds' refs are lost.
      known += (is_same_document(*earlier, *after)
                    ? earlier->find(outline.node_of(outline.items[line.first]).handle).has_value()
                    : session.told.has(outline, line))
                   ? 1
                   : 0;
    }
    const std::size_t same = comparison->count(Change::Kind::same);
    const bool is_known = is_same_document(*earlier, *after) ? 4 * known >= 3 * same : known == same;
    if (is_known && same >= min_returned_lines && 2 * comparison->arrivals() < std::min(arrivals, outline.lines.size()))
      return comparison;
  }
  return nullptr;
}

// Tells the changes from `told` to `before` that `after` still has, and that the action's own diff has left unsaid.
std::string catch_up(Session& session, const ViewPtr& told, const Comparison& own) {
  const SnapshotOptions options{.budget = catching_up};
  Comparison missed(told, own.after, options);
  std::vector<bool> is_said(own.new_outline.lines.size());
  boost::unordered_flat_set<Hash> gone;
  for (const Change& change : own.changes) {
    if (change.kind == Change::Kind::removed) gone.insert(key_of(own.old_outline, own.old_outline.lines[change.line]));
    if (change.kind != Change::Kind::removed)
      is_said[change.line] = change.kind != Change::Kind::same && change.kind != Change::Kind::moved;
    if (change.kind == Change::Kind::changed)
      gone.insert(key_of(own.old_outline, own.old_outline.lines[change.old_line]));
  }
  std::erase_if(missed.changes, [&](const Change& change) {
    return change.kind == Change::Kind::removed &&
           gone.contains(key_of(missed.old_outline, missed.old_outline.lines[change.line]));
  });
  for (Change& change : missed.changes) {
    if (change.kind != Change::Kind::removed && is_said[change.line]) change.kind = Change::Kind::same;
  }
  if (missed.changes.size() == missed.count(Change::Kind::same) + missed.count(Change::Kind::kept)) return "";
  const std::string text = Reporter(session, missed, options, {}).print_lines().text;
  return text.empty() ? "" : "before that, since your last reply:\n" + text;
}

bool has_popup(const Comparison& comparison) {
  return std::ranges::any_of(comparison.changes, [&](const Change& change) {
    const Outline& outline = comparison.old_outline;
    const Role role =
        change.kind == Change::Kind::removed ? outline.items[outline.lines[change.line].first].role : Role::generic;
    return is(role, dialog_box) || role == Role::menu || role == Role::listbox;
  });
}

Changes report_return(Session& session, Comparison& comparison, const SnapshotOptions& options, Handle subject,
                      const std::string& lead) {
  Changes changes = report(session, comparison, options, subject);
  changes.text = lead + (changes.text.empty() ? "" : ", but for:\n" + changes.text);
  return changes;
}

}  // namespace

Changes report_changes(Session& session, const ViewPtr& before, const ViewPtr& after, const SnapshotOptions& options,
                       Handle subject) {
  if (!is_same_document(*before, *after)) return report_new_page(session, after, options);
  Comparison comparison(before, after, options);
  return report(session, comparison, options, subject);
}

Changes report_action(Session& session, const ViewPtr& before, const ViewPtr& after, const SnapshotOptions& options,
                      Handle subject) {
  if (session.is_quiet) return report_changes(session, before, after, options, subject);
  const ViewPtr told = session.told.view();
  const bool recalls = options.format == Format::text && told && !told->tree.first_with(unread);
  Changes changes;
  bool is_replaced = !is_same_document(*before, *after) || (recalls && !is_same_document(*told, *after));
  if (is_replaced) {
    const auto earlier =
        recalls && !session.is_in_batch ? compare_with_earlier(session, after, options, SIZE_MAX) : nullptr;
    if (earlier) carry_page_frame(session, *after, earlier->new_outline, {.in_pieces = true});
    changes = earlier ? report_return(session, *earlier, options, {},
                                      render_header(after->tree) + "\n= the page is as you last saw it")
                      : report_new_page(session, after, options);
  } else {
    Comparison own(before, after, options);
    is_replaced = 2 * own.count(Change::Kind::removed) > own.old_outline.lines.size();
    if (const auto earlier = recalls && is_replaced && has_popup(own)
                                 ? compare_with_earlier(session, after, options, own.arrivals())
                                 : nullptr) {
      std::erase_if(own.changes, [](const Change& change) { return change.kind != Change::Kind::removed; });
      const std::string closed = Reporter(session, own, options, subject).print_lines().text;
      changes = report_return(session, *earlier, options, subject, closed + "\n= the page is back as you last saw it");
    } else {
      changes = report(session, own, options, subject);
      const bool is_whole = !changes.text.empty() && !contains("+-~=", changes.text.substr(0, 1));
      if (recalls && !is_whole && told != before && !reads_the_same(*told, *before))
        changes.earlier = catch_up(session, told, own);
    }
  }
  session.told.move_on(after, is_replaced);
  return changes;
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
