// What each of a screen's widgets is, in the common model's terms.
#pragma once

#include "backends/android/screen.hpp"

namespace handrail::android {

struct Mapping {
  Role role = Role::generic;
  ReaderMode reader_mode = ReaderMode::plain;
  std::uint32_t flags = 0;
  bool shows = false;        // On the screen, or only scrolled out of view.
  bool is_row = false;       // A row of a list that may recycle its views.
  bool is_operable = false;  // Its text is its own, and not part of an ancestor's name.
  bool holds_operable = false;
  bool is_titled = false;  // A toolbar that has found its title.
};

// One for each widget.
std::vector<Mapping> map_widgets(const Screen& screen);

}  // namespace handrail::android
