// An element's whole text, the part of it that is selected, and the caret.
#pragma once

#include "engine/session.hpp"

namespace handrail {

// A code editor's value in the tree is only the lines that it draws.
ElementText text_of(Session& session, const Element& element, Deadline deadline);

struct TextSelection {
  NodeIndex holder = 0;  // The field, or 0 for the page.
  std::string_view text{};
  int caret = -1;
};

TextSelection selection_in(const Tree& tree);

// `line 2, after "We sell"`
std::string caret_place(std::string_view value, int caret);

}  // namespace handrail
