// What an AccessibilityTree gives.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "handrail/export.hpp"

namespace handrail {

// The numbers are simulang's.
// clang-format off
enum class AriaRole : std::uint8_t {
  alert, alertdialog, application, article, audio, banner, blockquote, button,
  caption, cell, checkbox, code, columnheader, combobox, complementary, contentinfo,
  definition, deletion, dialog, directory, document, emphasis, feed, figure,
  form, generic, grid, gridcell, group, heading, img, insertion,
  link, list, listitem, listbox, log, main, mark, marquee,
  math, menu, menubar, menuitem, menuitemcheckbox, menuitemradio, meter, navigation,
  note, option, paragraph, password, presentation, progressbar, radio, radiogroup,
  region, row, rowgroup, rowheader, scrollbar, search, searchbox, separator,
  slider, spinbutton, status, strong, subscript, suggestion, superscript, switch_control,
  tab, table, tablist, tabpanel, term, text, textbox, time,
  timer, toolbar, tooltip, tree, treeitem, treegrid, video, window,
};
// clang-format on

// Such as "menuitem".
HANDRAIL_API std::string_view aria_role_to_string(AriaRole role);

// In pixels of the screen, or of a page's viewport. `right` and `bottom` lie just outside it.
struct BoundingBox {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;

  bool operator==(const BoundingBox&) const = default;
};

// No two elements ever have the same one, in any tree of a process.
using RefId = std::int64_t;

// A copy of an element as it was. A string is empty where there is none, and the box is all 0.
// NOLINTNEXTLINE(misc-no-recursion): a copy is as deep as the tree, which is bounded.
struct AccessibilityNode {
  AriaRole role = AriaRole::generic;
  std::string name{};
  std::string class_name{};  // An Android view's class, or the tag of a page's element where its role does not say.
  std::string localized_control_type{};
  std::string description{};
  std::string overall_description{};  // Its role, name and value, and where it stands.
  std::string help_text{};
  std::string value{};
  std::string automation_id{};
  bool is_enabled = true;
  BoundingBox bounding_box{};
  std::vector<AccessibilityNode> children{};  // Only in a snapshot.
  RefId ref_id = 0;
};

}  // namespace handrail
