// WAI-ARIA's roles, plus the few it lacks, and what kind of thing each is.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace handrail {

enum class Role : std::uint8_t {
  generic,
  text,
  document,
  iframe,
  window,
  alert,
  alertdialog,
  application,
  article,
  banner,
  blockquote,
  button,
  caption,
  cell,
  checkbox,
  code,
  columnheader,
  combobox,
  complementary,
  contentinfo,
  definition,
  deletion,
  dialog,
  emphasis,
  feed,
  figure,
  form,
  grid,
  gridcell,
  group,
  heading,
  img,
  insertion,
  link,
  list,
  listbox,
  listitem,
  log,
  main,
  mark,
  marquee,
  math,
  menu,
  menubar,
  menuitem,
  menuitemcheckbox,
  menuitemradio,
  meter,
  navigation,
  note,
  option,
  paragraph,
  progressbar,
  radio,
  radiogroup,
  region,
  row,
  rowgroup,
  rowheader,
  scrollbar,
  search,
  searchbox,
  separator,
  slider,
  spinbutton,
  status,
  strong,
  subscript,
  superscript,
  switch_control,
  tab,
  table,
  tablist,
  tabpanel,
  term,
  textbox,
  time,
  timer,
  toolbar,
  tooltip,
  tree,
  treegrid,
  treeitem,
  audio,
  video,
  canvas,
};

enum RoleKind : std::uint16_t {
  meaningful = 1 << 0,        // Worth a line even without a name. Every other kind implies it.
  control = 1 << 1,           // Can be acted on.
  field = 1 << 2,             // Holds a form's input.
  named_by_content = 1 << 3,  // Its name repeats the text inside it.
  landmark = 1 << 4,
  scope = 1 << 5,   // Gets a ref, so that a snapshot or a search can be rooted there.
  record = 1 << 6,  // One entry of a collection: the text in it says which.
  table_cell = 1 << 7,
  dialog_box = 1 << 8,
  menu_command = 1 << 9,
};

std::string_view role_name(Role role);
// Also takes the usual synonyms, such as "image".
std::optional<Role> role_named(std::string_view name);
// Whether the role is of any of the given kinds.
bool is(Role role, unsigned kinds);

}  // namespace handrail
