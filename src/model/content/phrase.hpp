// A subtree as one line of text.
#pragma once

#include "model/tree.hpp"

namespace handrail::content {

struct PhraseStyle {
  bool is_spaced = false;  // The tree's text keeps the spaces at its ends.
  bool is_markdown = false;
};

std::string phrase_of(const Tree& tree, NodeIndex root, PhraseStyle style);
// A field whose content is in the tree, with its marks.
bool is_rich_text(const Tree& tree, NodeIndex at, PhraseStyle style);
// Appends the space, if any, that belongs before a node.
void separate(std::string& line, const Node& next, PhraseStyle style);
// Plain text on one line, with nothing in it that is markup.
std::string as_markdown(std::string_view text);
// A run of backticks that `code` does not have.
std::string fence_for(std::string_view code, std::size_t least);

}  // namespace handrail::content
