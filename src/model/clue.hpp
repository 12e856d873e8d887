// What a platform knows of an element beyond its node, and only an audit or a form asks for.
#pragma once

#include "model/tree.hpp"

namespace handrail {

struct Clue {
  Handle element;
  // One of `clue` below, or else the id of an audit's rule that the platform has found broken.
  std::string kind;
  std::string text{};
  // Set where the clue is about an element without a node. `element` is then the nearest that has one.
  std::string selector{};
  std::optional<Rect> bounds{};
};

namespace clue {

constexpr std::string_view label = "label";                // The visible label, which the name need not be made from.
constexpr std::string_view error = "error";                // What a field says is wrong with its value.
constexpr std::string_view unfocusable = "unfocusable";    // The keyboard cannot be given to it.
constexpr std::string_view passive = "passive";            // It is `clickable` only by having a place in the tab order.
constexpr std::string_view default_size = "default-size";  // The browser, not the page, chose its size.
constexpr std::string_view inline_box = "inline";          // Its size is bound by the line of text around it.
constexpr std::string_view line_box = "line-box";          // `bounds` is one of the lines that it wraps over.

}  // namespace clue
}  // namespace handrail
