#include "backends/cdp/worlds.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <functional>

#include "base/text.hpp"

namespace handrail::cdp {
namespace {

using OnLeaving = Browser::OnLeaving;

constexpr std::string_view object_group = "handrail";
// Replies nested much deeper than this overflow the protocol's encoder.
constexpr int description_depth = 48;
constexpr std::size_t adoptions_per_call = 2000;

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

std::string Worlds::session_of(const web::FrameId& frame) {
  const auto held = browser_.lock();
  const Targets& targets = browser_.targets();
  for (web::FrameId at = frame;; at = parents_.at(at)) {
    if (const auto own = targets.frame_sessions.find(at); own != targets.frame_sessions.end()) return own->second;
    if (const TabPtr tab = targets.tab_of_target(at)) return tab->session;
    if (!parents_.contains(at)) throw web::DocumentGone();
  }
}

Worlds::World Worlds::enter(const web::FrameId& frame, const std::string& session, Deadline deadline) {
  World world;
  world.session = session;
  const auto call = [&](std::string_view method, JsonObject params) {
    return browser_.call(session, method, std::move(params), deadline);
  };
  world.context =
      int_at(call("Page.createIsolatedWorld", {{"frameId", frame}, {"worldName", world_name}}), "executionContextId");
  const auto evaluate = [&](const std::string& expression) {
    return member(call("Runtime.evaluate", {{"expression", expression}, {"contextId", world.context}}), "result");
  };
  Json document = evaluate(fmt::format("globalThis.{} && document", browser_.targets().walker_name));
  // A document that was loaded before we came has no walker yet.
  if (string_at(document, "objectId").empty())
    document = evaluate(browser_.targets().walker_installer() + ", document");
  // Listing listeners through the isolated world's `document` crashes the renderer, so the page's own is kept.
  const Json described = call("DOM.describeNode", {{"objectId", string_at(document, "objectId")}, {"depth", 0}});
  const Json own = call("DOM.resolveNode", {{"backendNodeId", int_at(member(described, "node"), "backendNodeId")}});
  world.document = string_at(member(own, "object"), "objectId");
  return world;
}

Worlds::World& Worlds::world_in(const web::FrameId& frame, Deadline deadline) {
  {
    const auto held = browser_.lock();
    Targets& targets = browser_.targets();
    for (const std::string& stale : std::exchange(targets.stale_frames, {})) worlds_.erase(stale);
    std::erase_if(worlds_, [&](const auto& entry) { return !targets.sessions.contains(entry.second.session); });
    std::erase_if(parents_, [&](const auto& entry) { return !worlds_.contains(entry.second); });
  }
  const std::string session = session_of(frame);
  const auto found = worlds_.find(frame);
  if (found != worlds_.end() && found->second.session == session) return found->second;
  try {
    return worlds_[frame] = enter(frame, session, deadline);
  } catch (const Refusal&) {
    throw web::DocumentGone();
  }
}

Browser::Call Worlds::evaluate(const World& world, std::string_view function, const JsonArray& arguments,
                               bool by_value) {
  // Context ids repeat from one process to the next, so the walker's absence means that the document is another.
  const std::string expression = fmt::format("globalThis.{0} ? {0}.{1}(...{2}) : Symbol()",
                                             browser_.targets().walker_name, function, to_json_text(arguments));
  JsonObject params{
      {"expression", expression}, {"contextId", world.context}, {"awaitPromise", true}, {"returnByValue", by_value}};
  if (!by_value) params["objectGroup"] = object_group;
  return browser_.connection().send(world.session, "Runtime.evaluate", std::move(params));
}

Json Worlds::outcome_of(const web::FrameId& frame, const Browser::Call& call, Deadline deadline, OnLeaving on_leaving) {
  Json reply;
  try {
    reply = browser_.await(call, deadline, on_leaving);
  } catch (const Refusal&) {
    worlds_.erase(frame);
    throw web::DocumentGone();
  }
  if (const Json& thrown = member(reply, "exceptionDetails"); thrown.is_object()) {
    throw Error(Code::script_error,
                "The page could not be read: " +
                    printable(abbreviate(string_at(member(thrown, "exception"), "description"), 400)),
                "Run `reload`, then retry. If it recurs, it is a fault in handrail.");
  }
  return std::move(reply.as_object()["result"]);
}

Json Worlds::call(const web::FrameId& frame, std::string_view function, const JsonArray& arguments, Deadline deadline) {
  browser_.require_ready(session_of(frame), OnLeaving::give_up);
  const Json outcome =
      outcome_of(frame, evaluate(world_in(frame, deadline), function, arguments), deadline, OnLeaving::give_up);
  return member(outcome, "value");
}

Worlds::NodeId Worlds::identify(const web::FrameId& frame, std::string_view function, std::uint32_t element,
                                Deadline deadline) {
  const World& world = world_in(frame, deadline);
  const std::string session = world.session;
  const Json object = outcome_of(frame, evaluate(world, function, {element}, false), deadline, OnLeaving::wait);
  try {
    const Json described = browser_.call(session, "DOM.describeNode",
                                         {{"objectId", string_at(object, "objectId")}, {"depth", 0}}, deadline);
    browser_.connection().post(session, "Runtime.releaseObjectGroup", {{"objectGroup", object_group}});
    const Json& node = member(described, "node");
    return {session, int_at(node, "backendNodeId"), std::string(string_at(node, "frameId"))};
  } catch (const Refusal&) {
    throw web::DocumentGone();
  }
}

Realm Worlds::realm_of(const web::FrameId& frame, Deadline deadline) {
  const World& world = world_in(frame, deadline);
  // Only Runtime.enable would announce it, which pages can detect. An object's id is "isolate.context.serial".
  const std::vector<std::string_view> parts = split(world.document, '.');
  const auto context = parts.size() == 3 ? parse_integer(parts[1]) : std::nullopt;
  if (!context) throw web::DocumentGone();
  return {world.session, static_cast<int>(*context)};
}

std::optional<web::FrameId> Worlds::frame_in(const web::FrameId& parent, std::uint32_t element, Deadline deadline) {
  web::FrameId frame = world_in(parent, deadline).frames[element];
  // An <iframe> that is moved gets a new frame, and the old one's world goes.
  if (!worlds_.contains(frame)) {
    frame = identify(parent, "node", element, deadline).frame;
    world_in(parent, deadline).frames[element] = frame;
  }
  if (frame.empty()) return std::nullopt;
  parents_[frame] = parent;
  return frame;
}

std::vector<std::string> Worlds::listeners_of(const web::FrameId& frame, std::uint32_t element, Deadline deadline) {
  const NodeId id = identify(frame, "node", element, deadline);
  const std::string object = resolve(world_in(frame, deadline), {id.node}, false, deadline).front();
  const Json listed = browser_.call(id.session, "DOMDebugger.getEventListeners", {{"objectId", object}}, deadline);
  browser_.connection().post(id.session, "Runtime.releaseObjectGroup", {{"objectGroup", object_group}});
  std::vector<std::string> types;
  for (const Json& listener : array_at(listed, "listeners")) types.emplace_back(string_at(listener, "type"));
  return types;
}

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

// A node that is resolved into a world keeps that world's frame for good, so other frames' nodes must stay out.
// Left to itself the browser resolves a node in its own frame, and an object's id ends in its context and a serial.
std::vector<int> Worlds::own_nodes(const World& world, const std::vector<int>& nodes, Deadline deadline) {
  const auto context_of = [](std::string_view object) { return object.substr(0, object.rfind('.')); };
  const std::vector<std::string> objects = resolve(world, nodes, false, deadline);
  std::vector<int> own;
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    if (context_of(objects[at]) == context_of(world.document)) own.push_back(nodes[at]);
  }
  return own;
}

// A node that has gone in the meantime gets an empty id.
std::vector<std::string> Worlds::resolve(const World& world, const std::vector<int>& nodes, bool is_isolated,
                                         Deadline deadline) {
  std::vector<Browser::Call> calls;
  calls.reserve(nodes.size());
  for (const int node : nodes) {
    JsonObject params{{"backendNodeId", node}, {"objectGroup", object_group}};
    if (is_isolated) params["executionContextId"] = world.context;
    calls.push_back(browser_.connection().send(world.session, "DOM.resolveNode", std::move(params)));
  }
  std::vector<std::string> objects;
  objects.reserve(calls.size());
  for (const Browser::Call& call : calls) {
    const Json reply = parse_json(browser_.await_text(call, deadline)).value_or(nullptr);
    objects.emplace_back(string_at(member(member(reply, "result"), "object"), "objectId"));
  }
  return objects;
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

// The page writes out its markup while the listeners are on their way here, so it is never idle. Only new closed
// roots make it walk twice.
Json Worlds::walk_and_probe(const web::FrameId& frame, const JsonObject& options, Deadline deadline) {
  World& world = world_in(frame, deadline);
  Connection& connection = browser_.connection();
  const auto listeners = connection.send(world.session, "DOMDebugger.getEventListeners",
                                         {{"objectId", world.document}, {"depth", -1}, {"pierce", true}});
  const auto markup_call =
      connection.send(world.session, "DOM.getOuterHTML", {{"objectId", world.document}, {"includeShadowDOM", true}});
  std::string markup;
  if (std::vector<int> fresh = new_listeners(world, browser_.await(listeners, deadline)); !fresh.empty()) {
    // Should this be cut short, all of them are handed over again.
    std::unordered_set<int> adopted = std::exchange(world.adopted, {});
    markup = browser_.await_text(markup_call, deadline);
    const auto is_in_markup = [&](const char* tag) { return contains(markup, tag); };
    if (std::ranges::any_of(std::array{"<iframe", "<frame", "<object", "<embed"}, is_in_markup))
      fresh = own_nodes(world, fresh, deadline);
    adopt(world, fresh, deadline);
    world.adopted = std::move(adopted);
  }
  const auto walk_once = [&] {
    return std::move(outcome_of(frame, evaluate(world, "walk", JsonArray(1, options)), deadline, OnLeaving::wait)
                         .as_object()["value"]);
  };
  Json result = walk_once();
  provide_sheets(frame, world, array_at(result, "missingSheets"), deadline);
  const int mentioned_roots = count_closed_roots(markup.empty() ? browser_.await_text(markup_call, deadline) : markup);
  const bool has_new_roots = mentioned_roots - int_at(result, "closedRoots") != world.unexplained_roots;
  if (has_new_roots && adopt(world, closed_roots(world, deadline), deadline)) result = walk_once();
  world.unexplained_roots = mentioned_roots - int_at(result, "closedRoots");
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
