// A walk of one frame, with what a script cannot find by itself: listeners, closed roots and foreign style sheets.

#include <algorithm>
#include <array>
#include <functional>

#include "backends/cdp/worlds.hpp"
#include "base/text.hpp"

namespace handrail::cdp {
namespace {

using OnLeaving = Browser::OnLeaving;

// Replies nested much deeper than this overflow the protocol's encoder.
constexpr int description_depth = 48;
constexpr std::size_t adoptions_per_call = 2000;
constexpr std::size_t small_table_bytes = 4000;

bool is_click(std::string_view type) {
  static constexpr auto types = std::to_array<std::string_view>(
      {"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"});
  return std::ranges::find(types, type) != types.end();
}

int count_closed_roots(std::string_view reply) {
  constexpr std::string_view mark = R"(shadowrootmode=\"closed\")";
  int count = 0;
  const std::boyer_moore_horspool_searcher searcher(mark.begin(), mark.end());
  for (const auto* at = reply.begin(); (at = std::search(at, reply.end(), searcher)) != reply.end(); ++at) ++count;
  return count;
}

}  // namespace

std::vector<int> Worlds::closed_roots(const World& world, Deadline deadline) {
  std::vector<int> roots;
  std::vector<JsonObject> frontier{{{"objectId", world.document}}};
  while (!frontier.empty()) {
    std::vector<Browser::Call> calls;
    for (JsonObject& params : std::exchange(frontier, {})) {
      params["depth"] = description_depth;
      params["pierce"] = true;
      calls.push_back(browser_.connection().send(world.session, "DOM.describeNode", std::move(params)));
    }
    for (const Browser::Call& call : calls) {
      const Json reply = browser_.await(call, deadline);
      for (std::vector<const Json*> pending{&member(reply, "node")}; !pending.empty();) {
        const Json& node = *pending.back();
        pending.pop_back();
        if (string_at(node, "shadowRootType") == "user-agent") continue;
        if (string_at(node, "shadowRootType") == "closed") roots.push_back(int_at(node, "backendNodeId"));
        if (int_at(node, "childNodeCount") > 0 && !member(node, "children").is_array()) {
          frontier.push_back({{"backendNodeId", int_at(node, "backendNodeId")}});
          continue;
        }
        for (const char* list : {"children", "shadowRoots"}) {
          for (const Json& child : array_at(node, list)) pending.push_back(&child);
        }
      }
    }
  }
  return roots;
}

// A node resolved into a world stays bound to that world's frame, so other frames' nodes must be kept out. By default
// the browser resolves a node in its own frame, and an object's id ends in its context and a serial.
std::vector<int> Worlds::own_nodes(const World& world, const std::vector<int>& nodes, Deadline deadline) {
  const auto context_of = [](std::string_view object) { return object.substr(0, object.rfind('.')); };
  const std::vector<std::string> objects = resolve(world, nodes, false, deadline);
  std::vector<int> own;
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    if (context_of(objects[at]) == context_of(world.document)) own.push_back(nodes[at]);
  }
  return own;
}

bool Worlds::adopt(const World& world, const std::vector<int>& nodes, Deadline deadline) {
  const std::vector<std::string> objects = resolve(world, nodes, true, deadline);
  bool matters = false;
  JsonArray arguments;
  for (const std::string& object : objects) {
    if (!object.empty()) arguments.push_back(JsonObject{{"objectId", object}});
    if (arguments.size() < adoptions_per_call && &object != &objects.back()) continue;
    const std::string function = fmt::format("(...nodes) => {}.adopt(...nodes)", browser_.targets().walker_name);
    const Json adopted = browser_.call(world.session, "Runtime.callFunctionOn",
                                       {{"functionDeclaration", function},
                                        {"executionContextId", world.context},
                                        {"arguments", std::exchange(arguments, {})}},
                                       deadline);
    matters = flag_at(member(adopted, "result"), "value") || matters;
  }
  browser_.connection().post(world.session, "Runtime.releaseObjectGroup", {{"objectGroup", object_group}});
  return matters;
}

void Worlds::provide_sheets(const web::FrameId& frame, const World& world, const JsonArray& urls, Deadline deadline) {
  std::vector<Browser::Call> calls;
  for (const Json& url : urls)
    calls.push_back(
        browser_.connection().send(world.session, "Page.getResourceContent", {{"frameId", frame}, {"url", url}}));
  for (std::size_t at = 0; at < calls.size(); ++at) {
    const Json reply = parse_json(browser_.await_text(calls[at], deadline)).value_or(nullptr);
    const Json& sheet = member(reply, "result");
    evaluate(world, "provideSheet", {urls[at], flag_at(sheet, "base64Encoded") ? Json() : member(sheet, "content")});
  }
}

std::vector<int> Worlds::new_listeners(World& world, const Json& listed) {
  std::vector<int> fresh;
  std::unordered_set<int> listening;
  for (const Json& listener : array_at(listed, "listeners")) {
    const int node = int_at(listener, "backendNodeId");
    if (is_click(string_at(listener, "type")) && listening.insert(node).second && !world.adopted.contains(node))
      fresh.push_back(node);
  }
  world.adopted = std::move(listening);
  return fresh;
}

// Says whether any is new.
bool Worlds::adopt_listeners(World& world, const Json& listed, Deadline deadline) {
  std::vector<int> fresh = new_listeners(world, listed);
  if (fresh.empty()) return false;
  // If this is interrupted, all listeners are handed over again next time.
  std::unordered_set<int> adopted = std::exchange(world.adopted, {});
  const Json frames = browser_.call(world.session, "Page.getFrameTree", {}, deadline);
  if (!array_at(member(frames, "frameTree"), "childFrames").empty()) fresh = own_nodes(world, fresh, deadline);
  adopt(world, fresh, deadline);
  world.adopted = std::move(adopted);
  return true;
}

// The browser's count of style recalculations and layouts. This call overtakes pending ones, so none may be pending.
std::optional<double> Worlds::work_done(const World& world, Deadline deadline) {
  const Json reply = browser_.call(world.session, "Performance.getMetrics", {}, deadline);
  double work = 0;
  int counts = 0;
  for (const Json& metric : array_at(reply, "metrics")) {
    if (string_at(metric, "name") != "RecalcStyleCount" && string_at(metric, "name") != "LayoutCount") continue;
    work += number_of(member(metric, "value"));
    ++counts;
  }
  return counts == 2 ? std::optional(work) : std::nullopt;
}

Browser::Call Worlds::ask_for_markup(const World& world) {
  return browser_.connection().send(world.session, "DOM.getOuterHTML",
                                    {{"objectId", world.document}, {"includeShadowDOM", true}});
}

// The empty text is found in every node, those in closed roots too.
Browser::Call Worlds::ask_for_node_count(const World& world) {
  Connection& connection = browser_.connection();
  connection.post(world.session, "DOM.enable");
  Browser::Call call = connection.send(world.session, "DOM.performSearch", {{"query", ""}});
  connection.post(world.session, "DOM.disable");
  return call;
}

// NOLINTNEXTLINE(misc-no-recursion): once, if the page changed just as its styles were reused.
Json Worlds::walk_and_probe(const web::FrameId& frame, JsonObject options, Deadline deadline) {
  World& world = world_in(frame, deadline);
  const auto ask_for_walk = [&] { return evaluate(world, "walk", JsonArray(1, options)); };
  const auto walked = [&](const Browser::Call& call) {
    return std::move(outcome_of(frame, call, deadline, OnLeaving::wait).as_object()["value"]);
  };

  const std::optional<double> earlier_work = std::exchange(world.read_at_work, std::nullopt);

  const auto listeners = browser_.connection().send(world.session, "DOMDebugger.getEventListeners",
                                                    {{"objectId", world.document}, {"depth", -1}, {"pierce", true}});
  std::optional<double> work;
  if (!world.is_small) {
    outcome_of(frame, evaluate(world, "layOut", {}), deadline, OnLeaving::wait);
    work = work_done(world, deadline);
    adopt_listeners(world, browser_.await(listeners, deadline), deadline);
  }
  // A new, visible closed root would have caused a layout too.
  const bool is_unchanged = work && work == earlier_work;
  const bool counts = !is_unchanged && !world.is_small && world.can_count;
  options["unchanged"] = is_unchanged;
  options["counts"] = counts;
  std::optional<Browser::Call> probe;
  if (!is_unchanged) probe.emplace(counts ? ask_for_node_count(world) : ask_for_markup(world));
  const Browser::Call walk = ask_for_walk();
  bool is_outdated = world.is_small && adopt_listeners(world, browser_.await(listeners, deadline), deadline);
  Json result = walked(walk);
  if (is_unchanged && work_done(world, deadline) != work) return walk_and_probe(frame, std::move(options), deadline);
  provide_sheets(frame, world, array_at(result, "missingSheets"), deadline);

  options["unchanged"] = options["counts"] = false;
  if (counts) {
    world.can_count = int_at(browser_.await(*probe, deadline), "resultCount") == int_at(result, "nodes");
    probe.reset();
    if (!world.can_count) probe.emplace(ask_for_markup(world));
  }
  const int mentioned_roots = probe ? count_closed_roots(browser_.await_text(*probe, deadline)) : 0;
  if (probe && mentioned_roots - int_at(result, "closedRoots") != world.unexplained_roots)
    is_outdated = adopt(world, closed_roots(world, deadline), deadline) || is_outdated;
  if (is_outdated) result = walked(ask_for_walk());
  if (!is_unchanged) world.unexplained_roots = mentioned_roots - int_at(result, "closedRoots");
  world.is_small = string_at(result, "table").size() < small_table_bytes;
  world.read_at_work = work;
  return result;
}

Json Worlds::walk(const web::FrameId& frame, const JsonObject& options, Deadline deadline) {
  browser_.require_ready(session_of(frame), OnLeaving::wait);
  try {
    return walk_and_probe(frame, options, deadline);
  } catch (const Refusal&) {
    worlds_.erase(frame);
    throw web::DocumentGone();
  }
}

}  // namespace handrail::cdp
