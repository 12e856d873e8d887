#include "backends/atspi/protocol.hpp"

#include <array>

namespace handrail::atspi {
namespace {

struct RoleEntry {
  std::string_view name;
  Role role = Role::generic;
};

// By number, three to a line.
// clang-format off
constexpr auto roles = std::to_array<RoleEntry>({
    {"invalid"}, {"accelerator label", Role::text}, {"alert", Role::alert},
    {"animation", Role::img}, {"arrow"}, {"calendar", Role::group},
    {"canvas", Role::canvas}, {"check box", Role::checkbox}, {"check menu item", Role::menuitemcheckbox},
    {"color chooser", Role::group}, {"column header", Role::columnheader}, {"combo box", Role::combobox},
    {"date editor", Role::textbox}, {"desktop icon", Role::img}, {"desktop frame"},
    {"dial", Role::slider}, {"dialog", Role::dialog}, {"directory pane"},
    {"drawing area", Role::canvas}, {"file chooser", Role::group}, {"filler"},
    {"focus traversable"}, {"font chooser", Role::group}, {"frame", Role::window},
    {"glass pane"}, {"html container"}, {"icon", Role::img},
    {"image", Role::img}, {"internal frame", Role::group}, {"label", Role::text},
    {"layered pane"}, {"list", Role::list}, {"list item", Role::listitem},
    {"menu", Role::menu}, {"menu bar", Role::menubar}, {"menu item", Role::menuitem},
    {"option pane"}, {"page tab", Role::tab}, {"page tab list", Role::tablist},
    {"panel"}, {"password text", Role::textbox}, {"popup menu", Role::menu},
    {"progress bar", Role::progressbar}, {"push button", Role::button}, {"radio button", Role::radio},
    {"radio menu item", Role::menuitemradio}, {"root pane"}, {"row header", Role::rowheader},
    {"scroll bar", Role::scrollbar}, {"scroll pane"}, {"separator", Role::separator},
    {"slider", Role::slider}, {"spin button", Role::spinbutton}, {"split pane"},
    {"status bar", Role::status}, {"table", Role::table}, {"table cell", Role::cell},
    {"table column header", Role::columnheader}, {"table row header", Role::rowheader}, {"tearoff menu item", Role::menuitem},
    {"terminal", Role::textbox}, {"text", Role::textbox}, {"toggle button", Role::button},
    {"tool bar", Role::toolbar}, {"tool tip", Role::tooltip}, {"tree", Role::tree},
    {"tree table", Role::tree}, {"unknown"}, {"viewport"},
    {"window"}, {"extended"}, {"header", Role::banner},
    {"footer", Role::contentinfo}, {"paragraph", Role::paragraph}, {"ruler"},
    {"application", Role::application}, {"autocomplete"}, {"editbar", Role::textbox},
    {"embedded"}, {"entry", Role::textbox}, {"chart", Role::img},
    {"caption", Role::caption}, {"document frame", Role::document}, {"heading", Role::heading},
    {"page"}, {"section"}, {"redundant object"},
    {"form", Role::form}, {"link", Role::link}, {"input method window"},
    {"table row", Role::row}, {"tree item", Role::treeitem}, {"document spreadsheet", Role::document},
    {"document presentation", Role::document}, {"document text", Role::document}, {"document web", Role::document},
    {"document email", Role::document}, {"comment", Role::note}, {"list box", Role::listbox},
    {"grouping"}, {"image map"}, {"notification", Role::alert},
    {"info bar", Role::status}, {"level bar", Role::meter}, {"title bar"},
    {"block quote", Role::blockquote}, {"audio", Role::audio}, {"video", Role::video},
    {"definition", Role::definition}, {"article", Role::article}, {"landmark", Role::region},
    {"log", Role::log}, {"marquee", Role::marquee}, {"math", Role::math},
    {"rating", Role::slider}, {"timer", Role::timer}, {"static", Role::text},
    {"math fraction"}, {"math root"}, {"subscript"},
    {"superscript"}, {"description list", Role::list}, {"description term", Role::term},
    {"description value", Role::definition}, {"footnote", Role::note}, {"content deletion", Role::deletion},
    {"content insertion", Role::insertion}, {"mark"}, {"suggestion"},
    {"push button menu", Role::button}, {"switch", Role::switch_control},
});
// clang-format on

const RoleEntry& entry_of(Native role) {
  const auto number = static_cast<std::size_t>(role);
  return roles.at(number < roles.size() ? number : 0);
}

}  // namespace

std::string_view native_name(Native role) { return entry_of(role).name; }
Role plain_role(Native role) { return entry_of(role).role; }

unsigned offer_named(std::string_view interface) {
  // In the order of the bits.
  static constexpr auto names = std::to_array<std::string_view>(
      {"Action", "EditableText", "Image", "Selection", "Table", "Text", "Value", "Component"});
  const std::string_view name = interface.substr(interface.rfind('.') + 1);
  for (unsigned bit = 0; bit < names.size(); ++bit) {
    if (names[bit] == name) return 1U << bit;
  }
  return 0;
}

}  // namespace handrail::atspi
