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

void Worlds::enter(const std::vector<web::FrameId>& frames, Deadline deadline) {
  struct Entering {
    web::FrameId frame;
    World world{};
    Json answer{};
  };
  std::vector<Entering> all;
  for (const web::FrameId& frame : frames) {
    const std::string session = session_of(frame);
    if (const auto found = worlds_.find(frame); found != worlds_.end() && found->second.session == session) continue;
    browser_.require_ready(session, OnLeaving::wait);
    World& world = all.emplace_back(Entering{frame}).world;
    world.session = session;
    // Its nodes would be counted together with all the other frames' of the session. Most such frames are small.
    world.is_small = parents_.contains(frame) && session_of(parents_.at(frame)) == session;
    world.can_count = !world.is_small;
  }
  const auto ask_each = [&](std::string_view method, const auto& params_of) {
    std::vector<Browser::Call> calls;
    calls.reserve(all.size());
    for (Entering& each : all) calls.push_back(browser_.connection().send(each.world.session, method, params_of(each)));
    for (std::size_t at = 0; at < all.size(); ++at) all[at].answer = browser_.await(calls[at], deadline);
  };
  ask_each("Page.createIsolatedWorld",
           [](const Entering& each) { return JsonObject{{"frameId", each.frame}, {"worldName", world_name}}; });
  ask_each("Runtime.evaluate", [&](Entering& each) {
    each.world.context = int_at(each.answer, "executionContextId");
    return JsonObject{{"expression", fmt::format("globalThis.{} && document", browser_.targets().walker_name)},
                      {"contextId", each.world.context}};
  });
  ask_each("DOM.describeNode", [&](Entering& each) {
    // A document that was loaded before we came has no walker yet.
    if (string_at(member(each.answer, "result"), "objectId").empty()) {
      each.answer = browser_.call(
          each.world.session, "Runtime.evaluate",
          {{"expression", browser_.targets().walker_installer() + ", document"}, {"contextId", each.world.context}},
          deadline);
    }
    return JsonObject{{"objectId", string_at(member(each.answer, "result"), "objectId")}, {"depth", 0}};
  });
  // Listing listeners through the isolated world's `document` crashes the renderer, so the page's own is kept.
  ask_each("DOM.resolveNode", [](const Entering& each) {
    return JsonObject{{"backendNodeId", int_at(member(each.answer, "node"), "backendNodeId")}};
  });
  for (Entering& each : all) {
    each.world.document = string_at(member(each.answer, "object"), "objectId");
    worlds_[each.frame] = std::move(each.world);
  }
}

void Worlds::drop_stale_worlds() {
  const auto held = browser_.lock();
  Targets& targets = browser_.targets();
  for (const std::string& stale : std::exchange(targets.stale_frames, {})) worlds_.erase(stale);
  std::erase_if(worlds_, [&](const auto& entry) { return !targets.sessions.contains(entry.second.session); });
  std::erase_if(parents_, [&](const auto& entry) { return !worlds_.contains(entry.second); });
}

Worlds::World& Worlds::world_in(const web::FrameId& frame, Deadline deadline) {
  drop_stale_worlds();
  try {
    enter({frame}, deadline);
  } catch (const Refusal&) {
    throw web::DocumentGone();
  }
  return worlds_.at(frame);
}

bool Worlds::has_failed(const web::FrameId& frame) {
  const auto held = browser_.lock();
  return browser_.targets().failed_frames.contains(frame);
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
    return {session, int_at(node, "backendNodeId")};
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

void Worlds::identify_frames(const web::FrameId& parent, const std::vector<std::uint32_t>& elements,
                             Deadline deadline) {
  World& world = world_in(parent, deadline);
  std::vector<std::pair<std::uint32_t, Browser::Call>> objects;
  for (const std::uint32_t element : elements) {
    // An <iframe> that is moved gets a new frame, and the old one's world goes.
    const web::FrameId& known = world.frames[element];
    if (!worlds_.contains(known) && !has_failed(known))
      objects.emplace_back(element, evaluate(world, "node", {element}, false));
  }
  std::vector<Browser::Call> calls;
  for (const auto& [element, call] : objects) {
    const Json object = outcome_of(parent, call, deadline, OnLeaving::wait);
    calls.push_back(browser_.connection().send(world.session, "DOM.describeNode",
                                               {{"objectId", string_at(object, "objectId")}, {"depth", 0}}));
  }
  if (!calls.empty())
    browser_.connection().post(world.session, "Runtime.releaseObjectGroup", {{"objectGroup", object_group}});
  try {
    for (std::size_t at = 0; at < calls.size(); ++at)
      world.frames[objects[at].first] = string_at(member(browser_.await(calls[at], deadline), "node"), "frameId");
  } catch (const Refusal&) {
    throw web::DocumentGone();
  }
  for (const std::uint32_t element : elements) {
    if (!world.frames[element].empty()) parents_[world.frames[element]] = parent;
  }
}

std::optional<web::FrameId> Worlds::frame_in(const web::FrameId& parent, std::uint32_t element, Deadline deadline) {
  identify_frames(parent, {element}, deadline);
  const web::FrameId& frame = worlds_.at(parent).frames[element];
  return frame.empty() ? std::nullopt : std::optional(frame);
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
