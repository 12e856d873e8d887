// What one object is in the common model: its role, name, value and states.
#pragma once

#include "backends/atspi/accessible.hpp"

namespace handrail::atspi {

struct Mapping {
  Role role = Role::generic;
  std::uint32_t flags = 0;
  std::string name{};
  std::string value{};
  std::string description{};
};

Mapping map_widget(const Accessible& node, Toolkit toolkit);

// The words that show in it, outside any popup.
std::string words_in(const Accessible& node);
// The menu or list that an item or a combo box opens, even while it is closed.
const Accessible* popup_of(const Accessible& node);
// Whether a menu item or a combo box shows its popup.
bool is_open(const Accessible& node, Toolkit toolkit);

}  // namespace handrail::atspi
