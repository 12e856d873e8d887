// What is worth showing of a tree: its meaningful nodes as items, arranged in lines.
#pragma once

#include "model/hash.hpp"
#include "model/tree.hpp"

namespace handrail {

// A place in a tree: a node, and for long text the byte at which a piece of it starts.
struct TextPosition {
  static constexpr std::uint32_t end_of_text = UINT32_MAX;

  NodeIndex node = 0;
  std::uint32_t offset = 0;

  auto operator<=>(const TextPosition&) const = default;
};

// How an item follows the one before it.
enum class Separator : std::uint8_t { line, chain, space, column };

struct Item {
  TextPosition position;
  Role role = Role::generic;
  Separator separator = Separator::line;
  bool joins_previous = false;
  bool wants_ref = false;
  bool is_cut = false;               // The rest of its name follows as pieces.
  bool is_excerpt = false;           // Its value is a part, which marks its own cuts.
  bool name_repeats = false;         // A neighbour prints the same name, so the text form leaves it out.
  bool bare = false;                 // Its place in the line says what it is, so the text form leaves out the role.
  bool ref_follows = false;          // Its ref is printed after its text.
  bool description_repeats = false;  // An earlier item has the same long one.
  std::uint32_t parent = 0;
  std::uint32_t end = 0;  // One past the last descendant.
  std::string_view name{};
  std::string_view value{};
};

struct Line {
  std::uint32_t first = 0;  // Its items are [first, last).
  std::uint32_t last = 0;
  std::uint32_t parent = 0;
  std::uint32_t end = 0;  // One past the last line nested in it.
  std::uint32_t depth = 0;
};

struct OutlineOptions {
  NodeIndex root = 0;
  // If set, only this range of the root's content.
  std::optional<std::pair<TextPosition, TextPosition>> range{};
  bool controls_only = false;
  bool with_invisible = false;
  // For the text form, which leaves out more of the structure than JSON does.
  bool is_text = true;
  // Breaks long text into pieces, so that a budget can take some and fold the rest.
  bool in_pieces = false;
  // No line holds both a parent and its child, so that a limit on the depth of lines is one on nodes.
  bool one_level_per_line = false;
};

// Item 0 and line 0 stand for the whole target. The tree must outlive the outline.
struct Outline {
  const Tree* tree = nullptr;
  std::vector<Item> items;
  std::vector<Line> lines;
  bool is_cut_short = false;  // It ends in the middle of a text.

  const Node& node_of(const Item& item) const { return (*tree)[item.position.node]; }
  // The first and last positions of the lines [first, end).
  std::pair<TextPosition, TextPosition> range_of(std::uint32_t first, std::uint32_t end) const {
    const std::uint32_t after = lines[end - 1].last;
    TextPosition last = items[after - 1].position;
    if (after == items.size() ? !is_cut_short : items[after].position.node != last.node)
      last.offset = TextPosition::end_of_text;
    return {items[lines[first].first].position, last};
  }
  std::span<const Item> items_of(const Line& line) const {
    return std::span(items).subspan(line.first, line.last - line.first);
  }
};

Outline make_outline(const Tree& tree, const OutlineOptions& options = {});

// Of all that a line shows, but for its refs and the focus.
Hash key_of(const Outline& outline, const Line& line);

// The two halves of make_outline().
std::vector<Item> prune(const Tree& tree, const OutlineOptions& options);
std::vector<Line> lay_out(const Tree& tree, std::vector<Item>& items, bool one_level_per_line);

bool is_actionable(const Node& node);

}  // namespace handrail
