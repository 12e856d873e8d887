#include "engine/view.hpp"

#include "base/text.hpp"

namespace handrail {

View::View(Tree captured) : tree(std::move(captured)), refs(tree.size()) {
  constexpr std::uint32_t passing = focused | offscreen;
  by_handle_.reserve(tree.size());
  for (NodeIndex at = 0; at < tree.size(); ++at) {
    const Node& node = tree[at];
    by_handle_.try_emplace(node.handle.key(), at);
    const Hash kind = Hash{node.flags & ~passing} << 32U | Hash{node.level} << 16U | (node.is_hidden ? 1U << 8U : 0U) |
                      static_cast<unsigned>(node.role);
    digest = mix(mix(digest, node.handle.key() + node.end), kind + hash_of(node.name) + 3 * hash_of(node.value));
  }
}

std::optional<NodeIndex> View::find(Handle handle) const {
  const auto found = by_handle_.find(handle.key());
  return found == by_handle_.end() ? std::nullopt : std::optional(found->second);
}

const Rows& View::rows() { return rows_ ? *rows_ : rows_.emplace(tree); }

Contexts& View::contexts() { return contexts_ ? *contexts_ : contexts_.emplace(tree, rows()); }

std::string_view page_of(const View& view) {
  const std::string_view url = view.tree[0].url;
  const std::size_t mark = url.find('#');
  const bool is_anchor = mark != std::string_view::npos && url.find_first_of("/=!", mark) == std::string_view::npos;
  return is_anchor ? url.substr(0, mark) : url;
}

std::string_view route_of(const View& view) {
  const std::string_view page = page_of(view);
  const std::size_t mark = page.find('#');
  return page.substr(0, page.find('?', mark == std::string_view::npos ? 0 : mark));
}

std::string row_text(View& view, NodeIndex node) {
  const NodeIndex row = view.rows().row_of(node);
  return row == node ? "" : abbreviate(collapse_space(view.tree.text_of(row, 100)), 60);
}

}  // namespace handrail
