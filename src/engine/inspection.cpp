#include "engine/inspection.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "engine/audit.hpp"
#include "model/reading.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_text_bytes = 2000;

void add_picture(JsonObject& data, Backend& backend, const Tree& tree, Deadline deadline) {
  Rect area = tree[0].bounds.value_or(Rect());
  for (NodeIndex at = 1; at < tree.size() && !tree[0].bounds; at = tree[at].end) {
    if (const auto& box = tree[at].bounds) area = area.empty() ? *box : area.joined_with(*box);
  }
  // A picture has nothing of what is beyond the screen.
  area = area.clipped_to({0, 0, area.x + area.width, area.y + area.height});
  data["area"] = rect_json(area);
  try {
    data["picture"] = encode_base64(backend.screenshot(
        {.area = backend.browsing() != nullptr || area.empty() ? std::nullopt : std::optional(area)}, deadline));
  } catch (const Error& error) {
    data["no_picture"] = error.message;
  }
}

}  // namespace

JsonObject inspection(Session& session, Deadline deadline) {
  Backend& backend = session.backend();
  View view(backend.capture({.bounds = true, .urls = true, .identifiers = true, .with_hidden = session.sees_hidden},
                            deadline));
  const Tree& tree = view.tree;
  const Outline outline = make_outline(tree);
  const std::vector<bool> in_view = tree.in_view();
  JsonArray nodes;
  // For each node, its item or the one that it is in.
  std::vector<std::uint32_t> items(tree.size());
  for (const Item& item : outline.items) {
    const NodeIndex at = item.spot.node;
    items[at] = static_cast<std::uint32_t>(nodes.size());
    JsonObject json = node_json(tree[at]);
    json["name"] = abbreviate(tree[at].name, max_text_bytes);
    if (at != 0) json["parent"] = item.parent;
    if (const Ref ref = at == 0 ? 0 : session.refs.existing(view, at); ref != 0) json["ref"] = ref_id(ref);
    if (!tree[at].identifier.empty()) json["identifier"] = tree[at].identifier;
    if (!in_view[at]) json["out_of_view"] = true;
    nodes.push_back(std::move(json));
  }
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    if (items[at] == 0) items[at] = items[tree[at].parent];
  }
  JsonArray order;
  for (const NodeIndex at : reading_order(tree))
    order.push_back({{"node", items[at]}, {"speech", speech_of(tree, at)}});
  std::vector<NodeIndex> subjects;
  JsonArray findings = audit::findings_in(
      backend, tree, 0,
      [&](NodeIndex at) {
        subjects.push_back(at);
        return at == 0 ? 0 : session.refs.existing(view, at);
      },
      deadline);
  for (std::size_t at = 0; at < findings.size(); ++at) findings[at].as_object()["node"] = items[subjects[at]];
  JsonObject data{{"title", tree[0].name}, {"url", tree[0].url}};
  data["nodes"] = std::move(nodes);
  data["order"] = std::move(order);
  data["findings"] = std::move(findings);
  add_picture(data, backend, tree, deadline);
  return data;
}

}  // namespace handrail
