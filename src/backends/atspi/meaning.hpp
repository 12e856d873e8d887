// What one object is in the common model: its role, name, value and states.
#pragma once

#include "backends/atspi/raw.hpp"

namespace handrail::atspi {

struct Meaning {
  Role role = Role::generic;
  std::uint32_t flags = 0;
  std::string name{};
  std::string value{};
  std::string description{};
};

Meaning meaning_of(const Raw& node, Toolkit toolkit);

// The words that show in it, outside any popup.
std::string words_in(const Raw& node);
// The menu or list that an item or a combo box opens, even while it is closed.
const Raw* popup_of(const Raw& node);
// Whether a menu item or a combo box shows its popup.
bool is_open(const Raw& node, Toolkit toolkit);

}  // namespace handrail::atspi
