// What each of a screen's widgets is, in the common model's terms.
#pragma once

#include "backends/android/screen.hpp"

namespace handrail::android {

struct Meaning {
  Role role = Role::generic;
  Voice voice = Voice::plain;
  std::uint32_t flags = 0;
  bool shows = false;        // On the screen, or only scrolled out of view.
  bool is_row = false;       // Of a list that may give its views to another row.
  bool is_operable = false;  // What it says is its own, and no part of the name of what is around it.
  bool holds_operable = false;
  bool is_titled = false;  // A toolbar that has found its title.
};

// One for each widget.
std::vector<Meaning> meanings_of(const Screen& screen);

}  // namespace handrail::android
