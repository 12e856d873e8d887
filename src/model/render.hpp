// The text and JSON forms of nodes, lines and whole snapshots.
#pragma once

#include <functional>

#include "base/json.hpp"
#include "model/fold.hpp"
#include "model/outline.hpp"

namespace handrail {

using Ref = std::uint32_t;  // 0 is no ref.

std::string ref_id(Ref ref);  // "@e5"

// Asked for refs in document order, and only for what is really shown.
struct RefSource {
  std::function<Ref(NodeIndex)> of_node;
  std::function<Ref(Spot first, Spot last)> of_stretch{};
};

struct Style {
  bool bounds = false;
  bool urls = false;
  bool focus = true;
};

// One line without its indentation, such as `listitem > link "Blue kettle" [e7]`.
void append_line(std::string& out, const Outline& outline, const Line& line, const RefSource& refs, const Style& style);
void append_indent(std::string& out, std::uint32_t depth);

// `page "Shop" https://…`
std::string render_header(const Tree& tree);
std::string render_text(const Outline& outline, const Folding& folding, const RefSource& refs, const Style& style);
JsonObject render_json(const Outline& outline, const Folding& folding, const RefSource& refs);

// `button "Save" [e5]`: how replies and errors name an element.
std::string mention(const Tree& tree, NodeIndex node, Ref ref);
// As mention(), with the element's value and states.
std::string describe(const Tree& tree, NodeIndex node, Ref ref, const Style& style = {});
// A node's own members, without ref or children.
JsonObject node_json(const Node& node);
JsonObject rect_json(const Rect& rect);

// What the budget is charged for a line.
LineCost line_cost(const Outline& outline, const Line& line, const Style& style);

}  // namespace handrail
