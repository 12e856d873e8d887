#include "model/page_map.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_entries = 200;
constexpr std::size_t max_name_bytes = 300;

std::string name_of(const Node& node) { return abbreviate(node.name, max_name_bytes); }

template <class Entry>
void add_entry(std::vector<Entry>& list, Entry entry) {
  if (list.size() < max_entries) list.push_back(std::move(entry));
}

// A form keeps its address when it is given another role, such as search.
bool is_form(const Node& node) { return node.role == Role::form || node.native_role == "form"; }

}  // namespace

PageOutline outline_of_page(const Tree& tree) {
  PageOutline page{name_of(tree[0])};
  std::vector<MapForm> forms(1);  // The first is for fields that are in no form.
  NodeIndex form_end = 0;
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    const Node& node = tree[at];
    page.controls += is(node.role, control) || node.has(clickable) ? 1 : 0;
    if (node.role == Role::heading) add_entry(page.headings, {.level = node.level, .name = name_of(node)});
    if (is(node.role, landmark)) add_entry(page.landmarks, {.role = role_name(node.role), .name = name_of(node)});
    MapForm& form = at < form_end ? forms.back() : forms.front();
    if (is(node.role, field) || node.has(file_input)) {
      add_entry(form.fields,
                {{}, role_name(node.role), name_of(node), if_set(node.has(required)), if_set(node.has(secure))});
    } else if (node.role == Role::button && at < form_end) {
      add_entry(form.buttons, name_of(node));
    } else if (is_form(node)) {
      forms.push_back({name_of(node), node.url.empty() ? std::nullopt : std::optional<std::string>(node.url)});
      form_end = node.end;
    }
  }
  std::ranges::rotate(forms, forms.begin() + 1);
  for (MapForm& form : forms) {
    if (!form.fields.empty() || !form.buttons.empty()) add_entry(page.forms, std::move(form));
  }
  return page;
}

}  // namespace handrail
