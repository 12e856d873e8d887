#include "model/role.hpp"

#include <array>
#include <unordered_map>

namespace handrail {
namespace {

struct RoleEntry {
  std::string_view name;
  unsigned kinds = 0;
};

// In the order of the enumeration.
constexpr auto roles = std::to_array<RoleEntry>({
    {"generic"},
    {"text"},
    {"document"},
    {"iframe", scope},
    {"window", scope},
    {"alert", meaningful},
    {"alertdialog", dialog_box | scope},
    {"application", meaningful},
    {"article", record},
    {"banner", landmark | scope},
    {"blockquote", meaningful},
    {"button", control | named_by_content},
    {"caption"},
    {"cell", table_cell},
    {"checkbox", control | field | named_by_content},
    {"code"},
    {"columnheader", table_cell},
    {"combobox", control | field},
    {"complementary", landmark | scope},
    {"contentinfo", landmark | scope},
    {"definition"},
    {"deletion", meaningful},
    {"dialog", dialog_box | scope},
    {"emphasis"},
    {"feed", meaningful},
    {"figure"},
    {"form", landmark | scope},
    {"grid", scope},
    {"gridcell", table_cell},
    {"group"},
    {"heading", scope | named_by_content},
    {"img", meaningful},
    {"insertion", meaningful},
    {"link", control | named_by_content},
    {"list", meaningful},
    {"listbox", control | field},
    {"listitem", record},
    {"log", meaningful},
    {"main", landmark | scope},
    {"mark"},
    {"marquee"},
    {"math", meaningful},
    {"menu", scope},
    {"menubar", scope},
    {"menuitem", control | named_by_content | menu_command},
    {"menuitemcheckbox", control | named_by_content | menu_command},
    {"menuitemradio", control | named_by_content | menu_command},
    {"meter", meaningful},
    {"navigation", landmark | scope},
    {"note", meaningful},
    {"option", control | named_by_content},
    {"paragraph"},
    {"progressbar", meaningful},
    {"radio", control | field | named_by_content},
    {"radiogroup", scope},
    {"region", landmark | scope},
    {"row", record},
    {"rowgroup"},
    {"rowheader", table_cell},
    {"scrollbar", control},
    {"search", landmark | scope},
    {"searchbox", control | field},
    {"separator"},
    {"slider", control | field},
    {"spinbutton", control | field},
    {"status", meaningful},
    {"strong"},
    {"subscript"},
    {"superscript"},
    {"switch", control | field | named_by_content},
    {"tab", control | named_by_content},
    {"table", scope},
    {"tablist", scope},
    {"tabpanel", meaningful},
    {"term"},
    {"textbox", control | field},
    {"time"},
    {"timer", meaningful},
    {"toolbar", meaningful},
    {"tooltip", named_by_content},
    {"tree", scope},
    {"treegrid", scope},
    {"treeitem", control | named_by_content | record},
    {"audio", control},
    {"video", control},
    {"canvas", scope},
});
static_assert(roles.size() == static_cast<std::size_t>(Role::canvas) + 1);

}  // namespace

std::string_view role_name(Role role) { return roles[static_cast<std::size_t>(role)].name; }

std::optional<Role> role_named(std::string_view name) {
  static const auto by_name = [] {
    std::unordered_map<std::string_view, Role> map{{"image", Role::img}, {"directory", Role::list}};
    for (std::size_t at = 0; at < roles.size(); ++at) map.emplace(roles[at].name, static_cast<Role>(at));
    return map;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? std::nullopt : std::optional(found->second);
}

bool is(Role role, unsigned kinds) {
  const unsigned own = roles[static_cast<std::size_t>(role)].kinds;
  return own != 0 && ((own | meaningful) & kinds) != 0;
}

}  // namespace handrail
