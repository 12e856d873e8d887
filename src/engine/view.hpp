// One capture, and what has been worked out about it.
#pragma once

#include <map>
#include <memory>

#include "base/deadline.hpp"
#include "base/noncopyable.hpp"
#include "model/context.hpp"
#include "model/render.hpp"

namespace handrail {

struct Matches {
  std::vector<NodeIndex> nodes{};
  Point point{};
  bool has_hidden = false;
};

class View : Noncopyable {
 public:
  explicit View(Tree captured);

  std::optional<NodeIndex> find(Handle handle) const;
  // Computed on first use.
  const Rows& rows();
  Contexts& contexts();
  ContextPtr context_of(NodeIndex node) { return contexts().of(node); }

  const Tree tree;
  const Clock::time_point time = Clock::now();
  Hash digest = 0;                        // The same for two captures in which every element has the same context.
  std::vector<Ref> refs;                  // The refs assigned so far, by node.
  std::map<std::string, Matches> picked;  // By the text of each target with a pick that it was captured for.

 private:
  boost::unordered_flat_map<std::uint64_t, NodeIndex> by_handle_;
  std::optional<Rows> rows_;
  std::optional<Contexts> contexts_;
};

using ViewPtr = std::shared_ptr<View>;

// Its address without an anchor, but with a route such as #/orders/7.
std::string_view page_of(const View& view);
// The same, without a query.
std::string_view route_of(const View& view);

// The text of the row that tells a node from its twins, or nothing.
std::string row_text(View& view, NodeIndex node);

}  // namespace handrail
