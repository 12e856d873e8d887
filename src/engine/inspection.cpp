#include "engine/inspection.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "model/reading.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_text_bytes = 2000;

void add_picture(Inspection& data, Session& session, const Tree& tree, Deadline deadline) {
  Rect area = tree[0].bounds.value_or(Rect());
  for (NodeIndex at = 1; at < tree.size() && !tree[0].bounds; at = tree[at].end) {
    if (const auto& box = tree[at].bounds) area = area.empty() ? *box : area.joined_with(*box);
  }
  // A screenshot ends at the screen's edge.
  area = area.clipped_to({0, 0, area.x + area.width, area.y + area.height});
  data.area = area;
  try {
    data.picture = encode_base64(
        session.live("has no picture")
            .screenshot({.area = session.as<WebPage>() != nullptr || area.empty() ? std::nullopt : std::optional(area)},
                        deadline));
  } catch (const Error& error) {
    data.no_picture = error.message;
  }
}

}  // namespace

Inspection inspection(Session& session, Deadline deadline) {
  Backend& backend = session.backend();
  View view(backend.capture({.bounds = true, .urls = true, .identifiers = true, .with_hidden = session.sees_hidden},
                            deadline));
  const Tree& tree = view.tree;
  const Outline outline = make_outline(tree, {.with_invisible = true});
  const std::vector<bool> in_view = tree.in_view();
  Inspection data{std::string(tree[0].name), std::string(tree[0].url)};
  // For each node, its item or the one that it is in.
  std::vector<std::uint32_t> items(tree.size());
  for (const Item& item : outline.items) {
    const NodeIndex at = item.position.node;
    items[at] = static_cast<std::uint32_t>(data.nodes.size());
    const Ref ref = at == 0 ? 0 : session.refs.existing(view, at);
    data.nodes.push_back({node_data(tree[at]), at == 0 ? std::nullopt : std::optional(item.parent),
                          ref == 0 ? "" : ref_id(ref), tree[at].identifier, if_set(!in_view[at])});
    data.nodes.back().name = abbreviate(tree[at].name, max_text_bytes);
  }
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    if (items[at] == 0) items[at] = items[tree[at].parent];
  }
  for (const NodeIndex at : reading_order(tree)) data.order.push_back({items[at], speech_of(tree, at)});
  std::vector<NodeIndex> subjects;
  data.findings = audit::findings_in(
      backend, tree, 0,
      [&](NodeIndex at) {
        subjects.push_back(at);
        return at == 0 ? 0 : session.refs.existing(view, at);
      },
      deadline);
  for (std::size_t at = 0; at < subjects.size(); ++at) data.findings[at].node = items[subjects[at]];
  add_picture(data, session, tree, deadline);
  return data;
}

}  // namespace handrail
