// Chrome's own accessibility tree, as the protocol's AXNodes.
#include "backends/cdp/page_calls.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::cdp {
namespace {

// A shorter password is masked only where it stands alone, or it would be found in every other word.
constexpr std::size_t min_distinct_secret = 4;

void mask_secrets(JsonArray& nodes, const JsonArray& revealed, const web::Secrets& sent) {
  std::vector<Json*> pending;
  for (Json& node : nodes) pending.push_back(&node);
  while (!pending.empty()) {
    Json& value = *pending.back();
    pending.pop_back();
    if (value.is_array()) {
      for (Json& element : value.get_array()) pending.push_back(&element);
    }
    if (!value.is_object() || string_at(value, "type") == "role" || string_at(value, "type") == "internalRole")
      continue;
    for (auto& entry : value.get_object()) {
      if (entry.value().is_structured()) pending.push_back(&entry.value());
      if (!entry.value().is_string() || (entry.key() != "value" && entry.key() != "text")) continue;
      std::string text = sent.mask(string_of(entry.value()));
      for (const Json& each : revealed) {
        const std::string_view secret = string_of(each);
        if (text == secret || secret.size() >= min_distinct_secret) text = replaced(text, secret, secret_mask);
      }
      entry.value() = text;
    }
  }
}

class Reader {
 public:
  Reader(Browser& browser, std::string session, Deadline deadline)
      : browser_(browser), session_(std::move(session)), deadline_(deadline) {}

  JsonArray ask(std::string_view method, JsonObject params) {
    Json reply = browser_.call(session_, method, std::move(params), deadline_);
    Json& nodes = reply.as_object()["nodes"];
    return nodes.is_array() ? std::move(nodes.get_array()) : JsonArray();
  }

  JsonArray around(int node, bool with_relatives) {
    return ask("Accessibility.getPartialAXTree", {{"backendNodeId", node}, {"fetchRelatives", with_relatives}});
  }

  // The protocol promises siblings, and sends none. They are the children of the nearest ancestor that is not ignored.
  void add_siblings(JsonArray& nodes) {
    const auto with_id = [&](std::string_view id) {
      return std::ranges::find(nodes, id, [](const Json& node) { return string_at(node, "nodeId"); });
    };
    if (nodes.empty()) return;
    const Json* parent = with_id(string_at(nodes.front(), "parentId"));
    while (parent != nodes.end() && (flag_at(*parent, "ignored") || int_at(*parent, "backendDOMNodeId") == 0))
      parent = with_id(string_at(*parent, "parentId"));
    if (parent == nodes.end()) return;
    JsonArray family = around(int_at(*parent, "backendDOMNodeId"), true);
    std::unordered_set<std::string> known;
    for (const Json& node : nodes) known.emplace(string_at(node, "nodeId"));
    for (Json& node : family) {
      if (known.emplace(string_at(node, "nodeId")).second) nodes.push_back(std::move(node));
    }
  }

 private:
  Browser& browser_;
  std::string session_;
  Deadline deadline_;
};

}  // namespace

JsonArray native_nodes(Browser& browser, Worlds& worlds, const web::Selected& root, const NativeQuery& query,
                       Deadline deadline) {
  const Worlds::NodeId id = worlds.identify(root.frame, "node", root.element, deadline);
  Reader reader(browser, id.session, deadline);
  JsonArray nodes;
  if (query.kind == NativeQuery::Kind::full) {
    JsonObject params{{"frameId", root.frame}};
    if (query.depth > 0) params["depth"] = query.depth;
    nodes = reader.ask("Accessibility.getFullAXTree", std::move(params));
  } else if (query.kind == NativeQuery::Kind::partial) {
    nodes = reader.around(id.node, query.with_relatives);
    if (query.with_relatives) reader.add_siblings(nodes);
  } else {
    JsonObject params{{"backendNodeId", id.node}};
    if (!query.name.empty()) params["accessibleName"] = query.name;
    // Chrome knows only "image", the newer of ARIA's two names for the role.
    if (!query.role.empty()) params["role"] = query.role == "img" ? "image" : query.role;
    nodes = reader.ask("Accessibility.queryAXTree", std::move(params));
  }
  const Json revealed = worlds.call(root.frame, "revealedSecrets", {}, deadline);
  auto held = browser.lock();
  const web::Secrets sent = browser.targets().events.secrets;
  held.unlock();
  mask_secrets(nodes, array_of(revealed), sent);
  return nodes;
}

}  // namespace handrail::cdp
