#include "engine/reader.hpp"

#include <algorithm>
#include <set>

#include "base/text.hpp"
#include "base/tokens.hpp"
#include "model/query.hpp"
#include "model/reading.hpp"

namespace handrail::reader {
namespace {

constexpr Millis cursor_timeout{1000};

std::optional<NodeIndex> cursor_in(Session& session, View& view) {
  if (session.android() != nullptr) {
    const std::optional<Handle>& cursor = view.tree.reading().cursor;
    return cursor ? view.find(*cursor) : std::nullopt;
  }
  return session.cursor == 0 ? std::nullopt : session.refs.locate(session.cursor, view);
}

std::vector<bool> having_role(const Tree& tree, const std::string& role) {
  std::vector<bool> fits(tree.size(), role.empty());
  if (role.empty()) return fits;
  for (const NodeIndex at : find_nodes(tree, {.role = role})) fits[at] = true;
  return fits;
}

Reply<Stop> describe_cursor(Session& session, View& view) {
  if (const std::optional<NodeIndex> at = cursor_in(session, view)) return describe_stop(session, view, *at);
  return {"the cursor is on nothing"};
}

Reply<Stop> place(ActionRun& run, const Element& element) {
  Session& session = run.session();
  if (session.android() == nullptr) {
    session.cursor = element.ref;
    return describe_stop(session, *element.view, element.index);
  }
  run.deliver(element, PlaceCursor());
  // One Android view can be several nodes: a row, its control, and that control's text.
  const auto has_arrived = [&](const ViewPtr& view) {
    const std::optional<NodeIndex> cursor = cursor_in(session, *view);
    const std::optional<Element> now = run.follow(element);
    const bool is_part = now && !session.android()->view_of(now->node().handle);
    return cursor && now &&
           (*cursor == now->index ||
            (is_part && (view->tree[*cursor].parent == now->index || now->node().parent == *cursor)));
  };
  if (!run.await(has_arrived, cursor_timeout)) {
    run.fail(fmt::format("The cursor did not stay on {}: {}", element.mention(),
                         describe_cursor(session, *run.observe()).text),
             "TalkBack moves it when the screen changes. Wait for that to end, then retry.");
  }
  return describe_cursor(session, *run.observe());
}

// The stops in the direction of travel.
std::vector<NodeIndex> stops_of(const Tree& tree, bool goes_on) {
  std::vector<NodeIndex> stops = reading_order(tree);
  if (!goes_on) std::ranges::reverse(stops);
  return stops;
}

std::span<const NodeIndex> after(const Tree& tree, std::span<const NodeIndex> stops, NodeIndex cursor, bool goes_on) {
  // The cursor can be set on any element: inside a stop, or between two.
  for (NodeIndex at = cursor; at != 0; at = tree[at].parent) {
    if (const auto own = std::ranges::find(stops, at); own != stops.end()) return {own + 1, stops.end()};
  }
  return {std::ranges::find_if(stops, [&](NodeIndex at) { return (at > cursor) == goes_on; }), stops.end()};
}

Hash reading_of(View& view, NodeIndex node) {
  const ContextPtr context = view.context_of(node);
  return mix(mix(static_cast<Hash>(context->role), hash_of(context->own.text)), context->row ? context->row->hash : 0);
}

// A list has views only for its visible rows. As TalkBack does, scroll it and find the first new one.
std::optional<Element> scroll_on(ActionRun& run, const Element& list, bool goes_on) {
  std::set<Hash> seen;
  for (NodeIndex at = list.index; at < list.node().end; ++at) seen.insert(reading_of(*list.view, at));
  run.deliver(list, Scroll{.sign = goes_on ? 1 : -1});
  if (run.outcome().scroll.moved == 0) return std::nullopt;
  const ViewPtr view = run.observe();
  const std::optional<Element> now = run.follow(list);
  if (!view || !now) return std::nullopt;
  for (const NodeIndex at : stops_of(view->tree, goes_on)) {
    if (view->tree.encloses(now->index, at) && !seen.contains(reading_of(*view, at)))
      return run.session().element(view, at);
  }
  return std::nullopt;
}

}  // namespace

Reply<Stop> describe_stop(Session& session, View& view, NodeIndex at) {
  const Node& node = view.tree[at];
  const Ref ref = session.refs.assign(view, at);
  const std::string speech = speech_of(view.tree, at);
  const auto* const views = session.as<AndroidViews>();
  return {fmt::format("{} [e{}]", quote_brief(speech, 600), ref),
          {ref_id(ref), speech, role_name(node.role), std::string(node.name),
           views != nullptr ? views->view_of(node.handle) : std::nullopt}};
}

Reply<std::vector<Stop>> order(Session& session, const std::string& role, std::optional<int> limit, Format format,
                               Deadline deadline) {
  const ViewPtr view = session.capture({}, deadline);
  const std::optional<NodeIndex> cursor = cursor_in(session, *view);
  std::vector<NodeIndex> stops = reading_order(view->tree);
  std::erase_if(stops, [fits = having_role(view->tree, role)](NodeIndex at) { return !fits[at]; });
  std::vector<std::string> lines;
  std::vector<Stop> data;
  double tokens = 0;
  for (const NodeIndex at : stops) {
    const bool is_spent = format == Format::text && (tokens > Budget().tokens || std::ssize(lines) == Budget().refs);
    if (limit ? std::ssize(lines) == *limit : is_spent) break;
    Reply<Stop> stop = describe_stop(session, *view, at);
    stop.data.current = if_set(at == cursor);
    lines.push_back(fmt::format("- {}{}", stop.text, at == cursor ? " [cursor]" : ""));
    tokens += estimate_tokens(lines.back());
    data.push_back(std::move(stop.data));
  }
  if (lines.size() < stops.size())
    lines.push_back(fmt::format("({} more; pass --role or raise --limit)", stops.size() - lines.size()));
  Reply<std::vector<Stop>> reply{stops.empty() ? "no stops" : join(lines, "\n"), std::move(data)};
  if (view->tree.reading().is_estimate)
    reply.events.push_back(
        {"note", "this order is an estimate: a dump does not say where an application has changed it"});
  return reply;
}

Reply<Stop> current(Session& session, Deadline deadline) {
  return describe_cursor(session, *session.capture({}, deadline));
}

Reply<Stop> set(ActionRun& run, const Target& target) { return place(run, run.find(target)); }

Reply<Stop> clear(ActionRun& run, const Target& target) {
  Session& session = run.session();
  const Element element = run.find(target);
  const std::optional<NodeIndex> cursor = cursor_in(session, *element.view);
  if (!target.empty() && cursor && cursor != element.index) {
    Reply<Stop> reply = describe_cursor(session, *element.view);
    reply.text = fmt::format("the cursor is not on {}, and stays on {}", element.mention(), reply.text);
    return reply;
  }
  session.cursor = 0;
  if (session.android() == nullptr) return describe_cursor(session, *element.view);
  run.deliver({}, [](const Element&) { return PlaceCursor{.clears = true}; });
  if (!run.await([&](const ViewPtr& view) { return !cursor_in(session, *view); }, cursor_timeout))
    run.fail("The cursor is still there: " + describe_cursor(session, *run.observe()).text,
             "TalkBack puts it back when the screen changes. Wait for that to end, then retry.");
  return describe_cursor(session, *run.observe());
}

Reply<Stop> step(ActionRun& run, bool goes_on, const std::string& role) {
  Session& session = run.session();
  const ViewPtr view = run.find({}).view;
  const Tree& tree = view->tree;
  const std::optional<NodeIndex> cursor = cursor_in(session, *view);
  const std::vector<NodeIndex> stops = stops_of(tree, goes_on);
  const std::span<const NodeIndex> ahead = cursor ? after(tree, stops, *cursor, goes_on) : stops;
  const auto next = std::ranges::find_if(ahead, [fits = having_role(tree, role)](NodeIndex at) { return fits[at]; });
  NodeIndex list = cursor && role.empty() && session.android() != nullptr ? tree[*cursor].parent : 0;
  while (list != 0 && !tree[list].has(scrollable)) list = tree[list].parent;
  if (list != 0 && (next == ahead.end() || !tree.encloses(list, *next))) {
    if (const auto found = scroll_on(run, session.element(view, list), goes_on)) return place(run, *found);
  }
  if (next != ahead.end()) return place(run, session.element(view, *next));
  Reply<Stop> reply = current(session, run.deadline());
  reply.data.at_end = true;
  reply.text = fmt::format("no {} {}; {}{}", goes_on ? "next" : "previous", role.empty() ? "stop" : printable(role),
                           cursor ? "the cursor stays on " : "", reply.text);
  return reply;
}

}  // namespace handrail::reader
