// A region as GitHub's Markdown, in which nothing from the screen is markup.
#pragma once

#include "model/tree.hpp"

namespace handrail::content {

// Of the nodes [first, end). `is_spaced` is as for `PhraseStyle`.
std::string to_markdown(const Tree& tree, NodeIndex first, NodeIndex end, bool is_spaced);

}  // namespace handrail::content
