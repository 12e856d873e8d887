#include "backends/atspi/cache.hpp"

namespace handrail::atspi {

void Cache::load(Message reply) {
  reply_ = std::move(reply);
  if (!reply_.enter('a', "((so)(so)(so)iiassusau)")) return;
  const auto next_path = [&] {
    reply_.enter('r', "so");
    const std::string_view peer = reply_.text();
    if (peer_.empty()) peer_ = peer;
    const std::string_view path = reply_.text('o');
    reply_.leave();
    return peer == peer_ ? path : std::string_view();
  };
  while (reply_.enter('r', "(so)(so)(so)iiassusau")) {
    const std::string_view path = next_path();
    next_path();
    const std::string_view parent = next_path();
    const int index = reply_.integer();
    Item item{.child_count = reply_.integer()};
    item.offers = read_offers(reply_);
    item.name = reply_.text();
    item.native = read_role(reply_);
    item.description = reply_.text();
    item.states = reply_.bits();
    reply_.leave();
    if (!items_.emplace(path, item).second || index < 0) continue;
    children_[parent].emplace_back(index, path);
  }
}

bool Cache::describe(Accessible& node) const {
  const auto found = node.object.peer == peer_ ? items_.find(node.object.path) : items_.end();
  if (found == items_.end()) return false;
  const Item& item = found->second;
  node.native = item.native;
  node.states = item.states;
  node.offers = item.offers;
  node.name = item.name;
  node.description = item.description;
  node.child_count = item.child_count;
  return true;
}

std::optional<std::vector<Object>> Cache::children_of(const Accessible& node) const {
  const auto found = node.object.peer == peer_ ? children_.find(node.object.path) : children_.end();
  if (found == children_.end() || std::ssize(found->second) != node.child_count) return std::nullopt;
  std::vector<Object> children(found->second.size());
  for (const auto& [index, path] : found->second) {
    const auto place = static_cast<std::size_t>(index);
    if (place >= children.size() || !children[place].path.empty()) return std::nullopt;
    children[place] = {std::string(peer_), std::string(path)};
  }
  return children;
}

}  // namespace handrail::atspi
