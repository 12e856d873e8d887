#include "model/reading.hpp"

#include <algorithm>
#include <array>
#include <ranges>
#include <tuple>

#include "base/text.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_speech_bytes = 2000;

// A screen reader reads it as one stop, with its plain content.
bool is_unit(const Tree& tree, NodeIndex at) {
  const Node& node = tree[at];
  if (node.reader_mode != ReaderMode::plain) return node.reader_mode == ReaderMode::merges_children;
  const auto stands_alone = [&](NodeIndex each) {
    return is(tree[each].role, control) || tree[each].role == Role::heading;
  };
  if (stands_alone(at)) return true;
  if (!node.has(clickable) || node.has(delegating)) return false;
  // A page's card is read part by part.
  return node.has(has_native_actions) || std::ranges::none_of(std::views::iota(at + 1, node.end), stands_alone);
}

// A legend or a caption, which has already been read as its container's name.
bool is_read_caption(const Tree& tree, NodeIndex at) {
  const NodeIndex outer = tree[tree[at].parent].name.empty() ? tree[tree[at].parent].parent : tree[at].parent;
  return tree[at].role == Role::text && !tree[at].has(has_native_actions) && outer != 0 && at <= outer + 2 &&
         tree[outer].name == tree[at].name;
}

bool has_words(const Node& node) {
  return node.reader_mode != ReaderMode::silent && !node.has(label_text) && (!node.name.empty() || !node.value.empty());
}

std::vector<bool> stops_in(const Tree& tree) {
  std::vector<bool> speaks(tree.size());
  for (NodeIndex at = tree.size(); at-- > 1;) {
    speaks[at] = speaks[at] || has_words(tree[at]);
    if (speaks[at] && !is_unit(tree, at)) speaks[tree[at].parent] = true;
  }
  std::vector<bool> stops(tree.size());
  std::vector<bool> in_unit(tree.size());
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    const Node& node = tree[at];
    in_unit[at] = node.parent != 0 && (in_unit[node.parent] || is_unit(tree, node.parent));
    // A closed list is one stop, with its choice as its value.
    if (node.has(native_choice) && tree[node.parent].role == Role::combobox) continue;
    stops[at] = is_unit(tree, at)
                    ? speaks[at] || node.end == at + 1 || is(node.role, control)
                    : has_words(node) && !in_unit[at] && node.role != Role::window && !is_read_caption(tree, at);
  }
  return stops;
}

// Rows from the top, and each from the left.
bool comes_later(const Rect& one, const Rect& other) {
  if (one.y + one.height <= other.y || one.y >= other.y + other.height) return one.y > other.y;
  return std::tuple(one.x, one.y, -one.height, -one.width) > std::tuple(other.x, other.y, -other.height, -other.width);
}

// The tree again, as lists of children that can be rearranged.
class Arrangement {
 public:
  explicit Arrangement(const Tree& tree)
      : tree_(tree), stops_(stops_in(tree)), turns_(tree.size()), parents_(tree.size()) {
    for (NodeIndex at = 0; at < tree.size(); ++at) {
      turns_[at].push_back(at);
      parents_[at] = tree[at].parent;
      if (at != 0) turns_[tree[at].parent].push_back(at);
    }
  }

  // A container may cover the screen and hold one button at its foot.
  void move_containers() {
    std::vector<std::optional<Rect>> places(tree_.size());
    for (NodeIndex at = tree_.size(); at-- > 1;) {
      if (stops_[at]) places[at] = tree_[at].bounds;
      std::optional<Rect>& outer = places[tree_[at].parent];
      if (places[at]) outer = outer.value_or(*places[at]).joined_with(*places[at]);
    }
    const auto is_window = [&](NodeIndex at) {
      return tree_[at].role == Role::window || tree_[at].role == Role::dialog;
    };
    for (std::vector<NodeIndex>& turns : turns_) {
      for (std::size_t from = turns.size() - 1; from-- > 1;) {
        const NodeIndex moving = turns[from];
        if (stops_[moving] || !places[moving] || places[moving] == tree_[moving].bounds || is_window(moving)) continue;
        const auto stays_behind = [&](NodeIndex next) {
          return is_window(next) ||
                 (places[next] ? !comes_later(*places[moving], *places[next]) : tree_[next].has(offscreen));
        };
        const auto rest = std::span(turns).subspan(from);
        std::rotate(rest.begin(), rest.begin() + 1, std::find_if(rest.begin() + 1, rest.end(), stays_behind));
      }
    }
  }

  void follow(const Reading::Link& link) {
    const std::optional<NodeIndex> node = tree_.find(link.node);
    const std::optional<NodeIndex> other = tree_.find(link.other);
    if (!node || !other || *node == 0) return;
    for (NodeIndex at = *other; at != 0; at = parents_[at]) {
      if (at == *node) return;
    }
    // It joins the other's reading group, so that it follows if that one moves too.
    std::erase(turns_[parents_[*node]], *node);
    std::vector<NodeIndex>& turns = turns_[parents_[*node] = *other];
    turns.insert(link.is_before ? std::ranges::find(turns, *other) : turns.end(), *node);
  }

  std::vector<NodeIndex> stops() const {
    std::vector<NodeIndex> order;
    for (std::vector<std::pair<NodeIndex, std::size_t>> open{{0, 0}}; !open.empty();) {
      const auto [at, turn] = open.back();
      ++open.back().second;
      if (turn == turns_[at].size()) {
        open.pop_back();
      } else if (turns_[at][turn] != at) {
        open.emplace_back(turns_[at][turn], 0);
      } else if (stops_[at]) {
        order.push_back(at);
      }
    }
    return order;
  }

 private:
  const Tree& tree_;
  std::vector<bool> stops_;
  std::vector<std::vector<NodeIndex>> turns_;  // For each node: itself, and the nodes that are read with it.
  std::vector<NodeIndex> parents_;
};

std::string role_speech(const Node& node) {
  static constexpr auto words = std::to_array<std::pair<Role, std::string_view>>({{Role::generic, ""},
                                                                                  {Role::text, ""},
                                                                                  {Role::group, ""},
                                                                                  {Role::listitem, ""},
                                                                                  {Role::paragraph, ""},
                                                                                  {Role::cell, ""},
                                                                                  {Role::textbox, "edit text"},
                                                                                  {Role::searchbox, "search field"},
                                                                                  {Role::checkbox, "check box"},
                                                                                  {Role::radio, "radio button"},
                                                                                  {Role::combobox, "combo box"},
                                                                                  {Role::listbox, "list box"},
                                                                                  {Role::spinbutton, "spin button"},
                                                                                  {Role::img, "image"},
                                                                                  {Role::progressbar, "progress bar"},
                                                                                  {Role::menuitem, "menu item"},
                                                                                  {Role::menuitemcheckbox, "menu item"},
                                                                                  {Role::menuitemradio, "menu item"},
                                                                                  {Role::treeitem, "tree item"},
                                                                                  {Role::document, "web view"}});
  if (node.role == Role::heading && node.level != 0) return fmt::format("heading level {}", node.level);
  const auto* const found = std::ranges::find(words, node.role, &std::pair<Role, std::string_view>::first);
  return std::string(found != words.end() ? found->second : role_name(node.role));
}

}  // namespace

std::vector<NodeIndex> reading_order(const Tree& tree) {
  Arrangement arrangement(tree);
  if (tree.reading().by_place) arrangement.move_containers();
  for (const Reading::Link& link : tree.reading().links) arrangement.follow(link);
  return arrangement.stops();
}

std::string speech_of(const Tree& tree, NodeIndex node) {
  const Node& self = tree[node];
  std::vector<std::string> parts;
  std::size_t bytes = 0;
  const auto say = [&](std::string_view words) {
    bytes += words.size();
    if (!words.empty()) parts.push_back(collapse_space(abbreviate(words, max_speech_bytes)));
  };
  // An icon font's glyph says nothing.
  if (!comparable(head(self.name, 100)).empty()) say(self.name);
  const bool reads_content = self.name.empty() && !is(self.role, field);
  for (NodeIndex at = node + 1; reads_content && at < self.end && bytes < max_speech_bytes;) {
    const Node& inner = tree[at];
    if (!is_unit(tree, at) && has_words(inner)) say(inner.name);
    at = is_unit(tree, at) || has_words(inner) ? inner.end : at + 1;
  }
  if (parts.empty() && (self.value.empty() || (is(self.role, field) && !self.has(has_native_actions))))
    say("unlabelled");
  say(role_speech(self));
  if (self.role == Role::group && !self.name.empty() && !self.has(has_native_actions)) say("group");
  if (const Role outer = tree[self.parent].role; outer == Role::deletion || outer == Role::insertion)
    say(outer == Role::deletion ? "deleted" : "inserted");
  if (self.role != Role::option) say(self.has(secure) ? "password" : self.value);
  if (self.has(checkable) && !self.has(checked | mixed | pressed)) say("not checked");
  constexpr std::uint32_t spoken = checked | mixed | pressed | selected | expanded | collapsed | disabled | readonly |
                                   required | invalid | busy | current;
  for (const std::string_view state : state_names(self.flags & spoken)) say(state);
  if (!self.name.empty()) say(self.description);
  return join(parts, ", ");
}

}  // namespace handrail
