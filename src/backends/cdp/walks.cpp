// A walk of one frame, with what a script cannot find by itself: listeners, closed roots and foreign style sheets.

#include <algorithm>
#include <array>
#include <functional>
#include <set>

#include "backends/cdp/worlds.hpp"
#include "base/text.hpp"

namespace handrail::cdp {
namespace {

using OnLeaving = Browser::OnLeaving;

// Replies nested much deeper than this overflow the protocol's encoder.
constexpr int description_depth = 48;
constexpr std::size_t adoptions_per_call = 2000;
constexpr std::size_t small_table_bytes = 4000;
// A frame that is stuck must not keep the others waiting.
constexpr Millis expecting_timeout{300};

bool is_click(std::string_view type) {
  static constexpr auto types = std::to_array<std::string_view>(
      {"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"});
  return std::ranges::find(types, type) != types.end();
}

// Whether a walk with the first options has all that the second ask for.
bool covers(const JsonObject& had, JsonObject wanted) {
  if (flag_at(had, "bounds")) wanted["bounds"] = true;
  return had == wanted && array_at(wanted, "picks").empty();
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
  if (urls.empty()) return;
  // A sheet that was blocked or did not arrive has no rules.
  std::set<std::string> loaded;
  const Json resources = browser_.call(world.session, "Page.getResourceTree", {}, deadline);
  for (std::vector<const Json*> pending{&member(resources, "frameTree")}; !pending.empty();) {
    const Json& tree = *pending.back();
    pending.pop_back();
    for (const Json& child : array_at(tree, "childFrames")) pending.push_back(&child);
    for (const Json& resource : array_at(tree, "resources")) {
      if (!flag_at(resource, "failed") && !flag_at(resource, "canceled")) loaded.emplace(string_at(resource, "url"));
    }
  }
  std::vector<std::pair<const Json*, Browser::Call>> calls;
  for (const Json& url : urls) {
    if (loaded.contains(std::string(split(string_of(url), '#').front()))) {
      calls.emplace_back(&url, browser_.connection().send(world.session, "Page.getResourceContent",
                                                          {{"frameId", frame}, {"url", url}}));
    } else {
      evaluate(world, "provideSheet", {url, ""});
    }
  }
  for (const auto& [url, call] : calls) {
    const Json reply = parse_json(browser_.await_text(call, deadline)).value_or(nullptr);
    const Json& sheet = member(reply, "result");
    evaluate(world, "provideSheet", {*url, flag_at(sheet, "base64Encoded") ? Json() : member(sheet, "content")});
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

std::unique_ptr<Worlds::Reading> Worlds::begin_reading(World& world, const JsonObject& options) {
  auto reading = std::make_unique<Reading>(Reading{options, world.document});
  reading->listeners.emplace(browser_.connection().send(
      world.session, "DOMDebugger.getEventListeners", {{"objectId", world.document}, {"depth", -1}, {"pierce", true}}));
  if (world.is_small) {
    ask_for_walk(world, *reading);
  } else {
    reading->check.emplace(evaluate(world, "isAsLastRead", {}));
  }
  return reading;
}

void Worlds::ask_for_walk(World& world, Reading& reading) {
  // Until this walk has ended, there is none to compare with.
  world.read_at_work.reset();
  // A new, visible closed root would have caused a layout too.
  reading.counts = !reading.is_unchanged && !world.is_small && world.can_count;
  if (!reading.is_unchanged) reading.probe.emplace(reading.counts ? ask_for_node_count(world) : ask_for_markup(world));
  JsonObject options = reading.options;
  options["unchanged"] = reading.is_unchanged;
  options["counts"] = reading.counts;
  reading.walk.emplace(evaluate(world, "walk", JsonArray(1, options)));
}

// Reuses the last result if nothing at all has changed, or else asks for a walk.
void Worlds::decide(const web::FrameId& frame, World& world, Reading& reading, Deadline deadline) {
  if (!reading.check) return;
  const bool is_as_last_read = flag_at(outcome_of(frame, *reading.check, deadline, OnLeaving::wait), "value");
  reading.check.reset();
  reading.work = work_done(world, deadline);
  const bool has_new_listeners =
      reading.listeners && adopt_listeners(world, browser_.await(*reading.listeners, deadline), deadline);
  reading.listeners.reset();
  reading.is_unchanged = reading.work && reading.work == world.read_at_work;
  reading.is_reused =
      reading.is_unchanged && is_as_last_read && !has_new_listeners && covers(world.last_options, reading.options);
  if (!reading.is_reused) ask_for_walk(world, reading);
}

std::shared_ptr<const Json> Worlds::finish(const web::FrameId& frame, World& world, Reading& reading,
                                           Deadline deadline) {
  decide(frame, world, reading, deadline);
  if (reading.is_reused) return world.last_result;
  const auto walked = [&] {
    return std::move(outcome_of(frame, *reading.walk, deadline, OnLeaving::wait).as_object()["value"]);
  };
  bool is_outdated =
      reading.listeners && adopt_listeners(world, browser_.await(*reading.listeners, deadline), deadline);
  Json result = walked();
  // The page changed just as its styles were reused.
  if (reading.is_unchanged && work_done(world, deadline) != reading.work) {
    reading.is_unchanged = false;
    ask_for_walk(world, reading);
    result = walked();
  }
  provide_sheets(frame, world, array_at(result, "missingSheets"), deadline);

  std::optional<Browser::Call>& probe = reading.probe;
  int uncounted = 0;
  if (reading.counts && probe) {
    uncounted = int_at(browser_.await(*probe, deadline), "resultCount") - int_at(result, "nodes");
    probe.reset();
    if (uncounted != 0 && uncounted != world.uncounted) probe.emplace(ask_for_markup(world));
  }
  const int mentioned_roots = probe ? count_closed_roots(browser_.await_text(*probe, deadline)) : 0;
  if (!reading.is_unchanged) world.uncounted = mentioned_roots == 0 ? uncounted : 0;
  if (probe && mentioned_roots - int_at(result, "closedRoots") != world.unexplained_roots)
    is_outdated = adopt(world, closed_roots(world, deadline), deadline) || is_outdated;
  if (is_outdated) {
    reading.walk.emplace(evaluate(world, "walk", JsonArray(1, reading.options)));
    result = walked();
  }
  if (!reading.is_unchanged) world.unexplained_roots = mentioned_roots - int_at(result, "closedRoots");
  world.is_small = string_at(result, "table").size() < small_table_bytes;
  world.read_at_work = reading.work;
  // News is told once.
  const bool has_news =
      int_at(result, "copied") != 0 || !array_at(result, "notices").empty() || !string_at(result, "failure").empty();
  world.last_options = has_news ? JsonObject() : std::move(reading.options);
  return world.last_result = std::make_shared<const Json>(std::move(result));
}

void Worlds::expect_walks(const web::FrameId& parent, const std::vector<std::uint32_t>& elements,
                          const JsonObject& options, Deadline deadline) {
  try {
    const Deadline brief = deadline.within(expecting_timeout);
    identify_frames(parent, elements, brief);
    std::vector<web::FrameId> frames;
    for (const std::uint32_t element : elements) {
      const web::FrameId& frame = worlds_.at(parent).frames[element];
      if (!frame.empty() && !has_failed(frame)) frames.push_back(frame);
    }
    enter(frames, brief);
    for (const web::FrameId& frame : frames) expected_[frame] = begin_reading(worlds_.at(frame), options);
    for (const web::FrameId& frame : frames) {
      // One that is interrupted is begun anew.
      std::unique_ptr<Reading> reading = std::move(expected_[frame]);
      decide(frame, worlds_.at(frame), *reading, brief);
      expected_[frame] = std::move(reading);
    }
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): each frame's own walk meets the cause again, and tells it.
  }
}

std::shared_ptr<const Json> Worlds::walk(const web::FrameId& frame, const JsonObject& options, Deadline deadline) {
  // A capture begins with the top frame. What the last one expected is out of date.
  if (!parents_.contains(frame)) expected_.clear();
  std::unique_ptr<Reading> reading = std::move(expected_[frame]);
  browser_.require_ready(session_of(frame), OnLeaving::wait);
  try {
    World& world = world_in(frame, deadline);
    if (!reading || reading->document != world.document) reading = begin_reading(world, options);
    return finish(frame, world, *reading, deadline);
  } catch (const Refusal&) {
    worlds_.erase(frame);
    throw web::DocumentGone();
  }
}

}  // namespace handrail::cdp
