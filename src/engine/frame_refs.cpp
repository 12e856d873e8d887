#include "engine/frame_refs.hpp"

#include <algorithm>

#include "base/url.hpp"

namespace handrail {
namespace {

std::string origin_of(const View& view) {
  const auto url = parse_url(view.tree[0].url);
  return url ? url->origin() : "";
}

// Says whether all of the line's refs have gone on.
bool carry_line(Refs& refs, View& last, std::span<const Item> were, View& view, std::span<const Item> are) {
  bool has_all = true;
  for (std::size_t at = 0; at < std::min(were.size(), are.size()); ++at) {
    if (!were[at].wants_ref || !are[at].wants_ref || view.refs[are[at].position.node] != 0) continue;
    const NodeIndex was = were[at].position.node;
    const bool is_held = refs.is_bound(last.tree[was].handle) && were[at].name == are[at].name;
    const Ref ref = is_held ? refs.existing(last, was) : 0;
    if (ref != 0) refs.follow(view.refs[are[at].position.node] = ref, view, are[at].position.node);
    has_all = has_all && ref != 0;
  }
  return has_all;
}

}  // namespace

std::vector<Repeat> carry_page_frame(Session& session, View& view, const Outline& outline,
                                     const OutlineOptions& shape) {
  const ViewPtr& last = session.told.view();
  if (!last || session.is_in_batch || last->tree.first_with(unread) || origin_of(*last) != origin_of(view)) return {};
  const Outline before = make_outline(last->tree, shape);
  const auto is_known = [&](const Line& line) { return session.told.has(before, line); };
  std::vector<Repeat> frame = find_page_frame(before, outline, is_known);
  for (Repeat& repeat : frame) {
    for (std::uint32_t at = repeat.first; at < repeat.end; ++at) {
      const Line& was = before.lines[repeat.old_first + at - repeat.first];
      const bool has_refs =
          carry_line(session.refs, *last, before.items_of(was), view, outline.items_of(outline.lines[at]));
      if (!has_refs && at != repeat.first && is_known(was) && std::ranges::count(repeat.changed, at) == 0)
        repeat.changed.push_back(at);
    }
    std::ranges::sort(repeat.changed);
  }
  return frame;
}

}  // namespace handrail
