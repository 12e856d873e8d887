#include "backends/cdp/worlds.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::cdp {
namespace {

using OnLeaving = Browser::OnLeaving;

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
  // Its nodes would be counted together with all the other frames' of the session.
  world.can_count = !parents_.contains(frame) || session_of(parents_.at(frame)) != session;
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
  // Context ids repeat across processes, so a missing walker means that the document was replaced.
  const std::string declaration =
      fmt::format("(name, values) => globalThis.{0} ? {0}[name](...values) : Symbol()", browser_.targets().walker_name);
  JsonObject params{{"functionDeclaration", declaration},
                    {"arguments", JsonArray{JsonObject{{"value", function}}, JsonObject{{"value", arguments}}}},
                    {"executionContextId", world.context},
                    {"awaitPromise", true},
                    {"returnByValue", by_value}};
  if (!by_value) params["objectGroup"] = object_group;
  return browser_.connection().send(world.session, "Runtime.callFunctionOn", std::move(params));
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
  // Only Runtime.enable would report the context's id, and pages can detect that. An object's id is
  // "isolate.context.serial".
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

Json Worlds::call_on(const web::FrameId& frame, std::uint32_t element, std::string_view script, const Json& argument,
                     Deadline deadline) {
  const NodeId id = identify(frame, "node", element, deadline);
  const Json reply = browser_.call(
      id.session, "Runtime.callFunctionOn",
      {{"functionDeclaration", fmt::format("function (argument) {{ return {}(this, argument) }}", script)},
       {"objectId", resolve(world_in(frame, deadline), {id.node}, false, deadline).front()},
       {"arguments", JsonArray(1, JsonObject{{"value", argument}})},
       {"returnByValue", true}},
      deadline);
  browser_.connection().post(id.session, "Runtime.releaseObjectGroup", {{"objectGroup", object_group}});
  return member(member(reply, "result"), "value");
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

}  // namespace handrail::cdp
