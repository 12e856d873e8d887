#include "backends/ax/role_mapping.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace handrail::ax {
namespace {

using native::Widget;

#define HANDRAIL_AX_NAME(name) "AX" #name,
constexpr std::array names{HANDRAIL_AX_ATTRIBUTES(HANDRAIL_AX_NAME)};

// Of roles and subroles alike.
Role role_called(std::string_view name) {
  using Entry = std::pair<std::string_view, Role>;
  static constexpr auto roles = std::to_array<Entry>({{"AXButton", Role::button},
                                                      {"AXMenuButton", Role::button},
                                                      {"AXDisclosureTriangle", Role::button},
                                                      {"AXColorWell", Role::button},
                                                      {"AXLink", Role::link},
                                                      {"AXCheckBox", Role::checkbox},
                                                      {"AXSwitch", Role::switch_control},
                                                      {"AXToggle", Role::button},
                                                      {"AXRadioButton", Role::radio},
                                                      {"AXRadioGroup", Role::radiogroup},
                                                      {"AXTabButton", Role::tab},
                                                      {"AXTabGroup", Role::tablist},
                                                      {"AXTabPanel", Role::tabpanel},
                                                      {"AXTextField", Role::textbox},
                                                      {"AXTextArea", Role::textbox},
                                                      {"AXDateField", Role::textbox},
                                                      {"AXSearchField", Role::searchbox},
                                                      {"AXComboBox", Role::combobox},
                                                      {"AXPopUpButton", Role::combobox},
                                                      {"AXOutline", Role::tree},
                                                      {"AXOutlineRow", Role::treeitem},
                                                      {"AXTable", Role::table},
                                                      {"AXRow", Role::row},
                                                      {"AXCell", Role::cell},
                                                      {"AXSortButton", Role::columnheader},
                                                      {"AXList", Role::list},
                                                      {"AXMenuBar", Role::menubar},
                                                      {"AXMenu", Role::menu},
                                                      {"AXMenuItem", Role::menuitem},
                                                      {"AXMenuBarItem", Role::menuitem},
                                                      {"AXSlider", Role::slider},
                                                      {"AXIncrementor", Role::spinbutton},
                                                      {"AXProgressIndicator", Role::progressbar},
                                                      {"AXBusyIndicator", Role::progressbar},
                                                      {"AXLevelIndicator", Role::meter},
                                                      {"AXScrollBar", Role::scrollbar},
                                                      {"AXSplitter", Role::separator},
                                                      {"AXToolbar", Role::toolbar},
                                                      {"AXSheet", Role::dialog},
                                                      {"AXPopover", Role::dialog},
                                                      {"AXDialog", Role::dialog},
                                                      {"AXSystemDialog", Role::dialog},
                                                      {"AXApplicationDialog", Role::dialog},
                                                      {"AXWindow", Role::window},
                                                      {"AXWebArea", Role::document},
                                                      {"AXHeading", Role::heading},
                                                      {"AXImage", Role::img},
                                                      {"AXStaticText", Role::text},
                                                      {"AXLandmarkMain", Role::main},
                                                      {"AXLandmarkNavigation", Role::navigation},
                                                      {"AXLandmarkBanner", Role::banner},
                                                      {"AXLandmarkContentInfo", Role::contentinfo},
                                                      {"AXLandmarkSearch", Role::search},
                                                      {"AXLandmarkComplementary", Role::complementary}});
  const auto found = std::ranges::find(roles, name, &Entry::first);
  return found == roles.end() ? Role::generic : found->second;
}

int whole(double number) {
  return std::isfinite(number) ? static_cast<int>(std::lround(std::clamp(number, -4e7, 4e7))) : 0;
}

class Reader {
 public:
  Reader(const Attributes& attributes, const Widget* outer)
      : attributes_(attributes), outer_(outer), subrole_(text(Attribute::Subrole)) {}

  Widget read() {
    widget_.native_role = text(Attribute::Role);
    widget_.name = native::plain_name(text(text(Attribute::Title).empty() ? Attribute::Description : Attribute::Title));
    widget_.role = role();
    widget_.is_multiline = widget_.native_role == "AXTextArea";
    widget_.description = text(Attribute::Help);
    widget_.placeholder = text(Attribute::PlaceholderValue);
    widget_.identifier = text(Attribute::Identifier);
    widget_.url = text(Attribute::URL);
    widget_.box = box_of(attributes_[Attribute::Position], attributes_[Attribute::Size]);
    read_value();
    read_states();
    return std::move(widget_);
  }

 private:
  std::string text(Attribute attribute) const { return attributes_[attribute].text(); }
  void add(bool holds, std::uint32_t flags) { widget_.flags |= holds ? flags : 0; }
  Role outer_role() const { return outer_ != nullptr ? outer_->role : Role::generic; }

  Role role() const {
    const Role role = role_called(subrole_) != Role::generic ? role_called(subrole_) : role_called(widget_.native_role);
    // A pop-up button's menu holds its choices.
    if (role == Role::menu && outer_role() == Role::combobox) return Role::listbox;
    if (role == Role::list && (outer_role() == Role::combobox ||
                               (attributes_[Attribute::SelectedChildren].is_list() && subrole_ != "AXContentList")))
      return Role::listbox;
    if (role == Role::menuitem && widget_.name.empty()) return Role::separator;
    if (outer_role() == Role::listbox && role != Role::scrollbar) return Role::option;
    if (role == Role::menuitem && !text(Attribute::MenuItemMarkChar).empty()) return Role::menuitemcheckbox;
    if (role == Role::radio && outer_role() == Role::tablist) return Role::tab;
    return role == Role::generic && !widget_.name.empty() ? Role::group : role;
  }

  // It may be a string, a number, a boolean or an element.
  void read_value() {
    const Object& value = attributes_[Attribute::Value];
    const Role role = widget_.role;
    const std::optional<double> number = value.number();
    if (subrole_ == "AXSecureTextField") {
      add(true, secure);
      if (value.text_length() > 0) widget_.secret_length = value.text_length();
    } else if (widget_.native_role == "AXDisclosureTriangle") {
      add(true, value.is_true() ? expanded : collapsed);
    } else if (role == Role::tab) {
      add(value.is_true(), selected);
    } else if (widget_.native_role == "AXCheckBox" || role == Role::radio) {
      add(true, checkable);
      add(number == 1.0, role == Role::button ? pressed : checked);
      add(number == 2.0, mixed);
    } else if (role == Role::heading) {
      widget_.level = std::clamp(whole(number.value_or(2)), 1, 6);
    } else if (role == Role::text || (role == Role::option && widget_.name.empty())) {
      if (!value.text().empty()) widget_.name = native::plain_name(value.text());
    } else if (is(role, field) || role == Role::progressbar || role == Role::meter || role == Role::scrollbar) {
      widget_.value = number ? fmt::format("{:.10g}", *number) : value.text();
    }
    const std::optional<double> most = attributes_[Attribute::MaxValue].number();
    if (most && number) widget_.range = {attributes_[Attribute::MinValue].number().value_or(0), *most};
  }

  void read_states() {
    const Role role = widget_.role;
    const auto is_so = [&](Attribute attribute) { return attributes_[attribute].is_true(); };
    const bool is_item = role == Role::option || role == Role::treeitem || role == Role::row || role == Role::tab;
    const bool is_ticked = !text(Attribute::MenuItemMarkChar).empty();
    add(attributes_[Attribute::Enabled].is_false() && is(role, control), disabled);
    add(is_so(Attribute::Focused), focused);
    add(is_so(Attribute::Required), required);
    add(is_item, selectable);
    // In a menu, "selected" is only where the highlight is.
    add(is_item && (widget_.native_role == "AXMenuItem" ? is_ticked : is_so(Attribute::Selected)), selected);
    add(role == Role::menuitemcheckbox, checkable | checked);
    add(role == Role::textbox || role == Role::searchbox || role == Role::slider || widget_.native_role == "AXComboBox",
        editable);
    add(widget_.native_role == "AXSheet", modal);
    // Only Chromium sets it, and it is false for much that is visible. So it only marks the node, and does not hide it.
    add(attributes_[Attribute::Visible].is_false(), offscreen);
    // Chromium says "not expanded" of everything.
    const bool may_expand = role == Role::combobox || is_so(Attribute::Expanded);
    if (may_expand && !widget_.has(expanded | collapsed) && attributes_[Attribute::Expanded].number() &&
        role != Role::treeitem)
      add(true, is_so(Attribute::Expanded) ? expanded : collapsed);
    if (role == Role::treeitem) {
      widget_.level = std::clamp(whole(attributes_[Attribute::DisclosureLevel].number().value_or(0)), 0,
                                 native::max_widget_depth / 2) +
                      1;
      add(is_so(Attribute::Disclosing) || is_so(Attribute::Expanded), expanded);
    }
  }

  const Attributes& attributes_;
  const Widget* outer_;
  std::string subrole_;
  Widget widget_;
};

}  // namespace

std::span<const char* const> attribute_names() { return names; }

Widget widget_of(const Attributes& attributes, const Widget* outer) { return Reader(attributes, outer).read(); }

Rect box_of(const Object& position, const Object& size) {
  const Pair origin = position.pair(os::ax::point_type).value_or(Pair());
  const Pair sides = size.pair(os::ax::size_type).value_or(Pair());
  return {whole(origin.x), whole(origin.y), whole(sides.x), whole(sides.y)};
}

}  // namespace handrail::ax
