#include "model/page_map.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail {
namespace {

constexpr std::size_t max_entries = 200;
constexpr std::size_t max_name_bytes = 300;

std::string name_of(const Node& node) { return abbreviate(node.name, max_name_bytes); }

void add(JsonArray& list, JsonObject entry) {
  if (list.size() < max_entries) list.push_back(std::move(entry));
}

JsonObject field_of(const Node& node) {
  JsonObject entry{{"role", role_name(node.role)}, {"name", name_of(node)}};
  if (node.has(required)) entry["required"] = true;
  if (node.has(secure)) entry["secure"] = true;
  return entry;
}

struct Form {
  NodeIndex node = 0;  // The root, for fields that are in no form.
  JsonArray fields{};
  JsonArray buttons{};
};

// A form keeps its address when it is given another role, such as search.
bool is_form(const Node& node) { return node.role == Role::form || node.native_role == "form"; }

JsonArray forms_in(const Tree& tree) {
  std::vector<Form> forms(1);
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    const Node& node = tree[at];
    Form& form = tree.encloses(forms.back().node, at) ? forms.back() : forms.front();
    if (is(node.role, field) || node.has(file_input)) {
      add(form.fields, field_of(node));
    } else if (node.role == Role::button && form.node != 0) {
      if (form.buttons.size() < max_entries) form.buttons.emplace_back(name_of(node));
    } else if (is_form(node)) {
      forms.push_back({at});
    }
  }
  std::ranges::rotate(forms, forms.begin() + 1);
  JsonArray all;
  for (Form& form : forms) {
    if (form.fields.empty() && form.buttons.empty()) continue;
    const bool is_loose = form.node == 0;
    add(all, {{"name", is_loose ? "" : name_of(tree[form.node])},
              {"action", is_loose || tree[form.node].url.empty() ? Json() : Json(tree[form.node].url)},
              {"fields", std::move(form.fields)},
              {"buttons", std::move(form.buttons)}});
  }
  return all;
}

}  // namespace

JsonObject outline_of_page(const Tree& tree) {
  JsonArray headings;
  JsonArray landmarks;
  int controls = 0;
  for (NodeIndex at = 1; at < tree.size(); ++at) {
    const Node& node = tree[at];
    controls += is(node.role, control) || node.has(clickable) ? 1 : 0;
    if (node.role == Role::heading) add(headings, {{"level", node.level}, {"name", name_of(node)}});
    if (is(node.role, landmark)) add(landmarks, {{"role", role_name(node.role)}, {"name", name_of(node)}});
  }
  return {{"title", name_of(tree[0])},
          {"controls", controls},
          {"headings", std::move(headings)},
          {"landmarks", std::move(landmarks)},
          {"forms", forms_in(tree)}};
}

}  // namespace handrail
