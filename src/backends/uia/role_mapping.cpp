#include "backends/uia/role_mapping.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/text.hpp"

namespace handrail::uia {
namespace {

using native::Widget;
using os::uia::ControlType;

constexpr int first_type = static_cast<int>(ControlType::Button);
constexpr int no_heading = 80050;

#define HANDRAIL_PROPERTY(name, number) Property::name,
#define HANDRAIL_NAME(name) #name,
constexpr std::array properties{HANDRAIL_UIA_PROPERTIES(HANDRAIL_PROPERTY)};
constexpr std::array type_names{HANDRAIL_UIA_CONTROL_TYPES(HANDRAIL_NAME)};

template <class Key, std::size_t Size>
Role role_in(const std::array<std::pair<Key, Role>, Size>& table, Key key) {
  const auto found = std::ranges::find(table, key, &std::pair<Key, Role>::first);
  return found == table.end() ? Role::generic : found->second;
}

constexpr auto roles_by_type =
    std::to_array<std::pair<ControlType, Role>>({{ControlType::Button, Role::button},
                                                 {ControlType::Calendar, Role::group},
                                                 {ControlType::CheckBox, Role::checkbox},
                                                 {ControlType::ComboBox, Role::combobox},
                                                 {ControlType::Edit, Role::textbox},
                                                 {ControlType::Hyperlink, Role::link},
                                                 {ControlType::Image, Role::img},
                                                 {ControlType::ListItem, Role::listitem},
                                                 {ControlType::List, Role::list},
                                                 {ControlType::Menu, Role::menu},
                                                 {ControlType::MenuBar, Role::menubar},
                                                 {ControlType::MenuItem, Role::menuitem},
                                                 {ControlType::ProgressBar, Role::progressbar},
                                                 {ControlType::RadioButton, Role::radio},
                                                 {ControlType::ScrollBar, Role::scrollbar},
                                                 {ControlType::Slider, Role::slider},
                                                 {ControlType::Spinner, Role::spinbutton},
                                                 {ControlType::StatusBar, Role::status},
                                                 {ControlType::Tab, Role::tablist},
                                                 {ControlType::TabItem, Role::tab},
                                                 {ControlType::Text, Role::text},
                                                 {ControlType::ToolBar, Role::toolbar},
                                                 {ControlType::ToolTip, Role::tooltip},
                                                 {ControlType::Tree, Role::tree},
                                                 {ControlType::TreeItem, Role::treeitem},
                                                 {ControlType::Group, Role::group},
                                                 {ControlType::Thumb, Role::scrollbar},
                                                 {ControlType::DataGrid, Role::grid},
                                                 {ControlType::DataItem, Role::row},
                                                 {ControlType::Document, Role::document},
                                                 {ControlType::SplitButton, Role::button},
                                                 {ControlType::Window, Role::window},
                                                 {ControlType::Header, Role::row},
                                                 {ControlType::HeaderItem, Role::columnheader},
                                                 {ControlType::Table, Role::table},
                                                 {ControlType::Separator, Role::separator},
                                                 {ControlType::AppBar, Role::toolbar}});

// MSAA's ROLE_SYSTEM_ numbers.
constexpr auto legacy_roles = std::to_array<std::pair<int, Role>>({{0x08, Role::alert},
                                                                   {0x0C, Role::menuitem},
                                                                   {0x12, Role::dialog},
                                                                   {0x18, Role::table},
                                                                   {0x19, Role::columnheader},
                                                                   {0x1A, Role::rowheader},
                                                                   {0x1C, Role::row},
                                                                   {0x1D, Role::cell},
                                                                   {0x1E, Role::link},
                                                                   {0x28, Role::img},
                                                                   {0x29, Role::text},
                                                                   {0x2A, Role::textbox},
                                                                   {0x2B, Role::button},
                                                                   {0x2C, Role::checkbox},
                                                                   {0x2D, Role::radio},
                                                                   {0x2E, Role::combobox},
                                                                   {0x33, Role::slider}});

bool is_address(std::string_view text) {
  const std::size_t colon = text.find(':');
  return text.empty() || (colon != std::string_view::npos && text.find_first_of(" \r\n") == std::string_view::npos);
}

class Reader {
 public:
  Reader(const Element& element, const Widget* outer)
      : element_(element), outer_(outer), type_(static_cast<ControlType>(number(Property::ControlType))) {}

  Widget read() {
    for (const int part : cached<std::vector<int>>(element_, Property::RuntimeId))
      widget_.key = mix(widget_.key, static_cast<Hash>(part));
    const auto type_number = static_cast<std::size_t>(static_cast<int>(type_) - first_type);
    widget_.native_role = type_number < type_names.size() ? type_names[type_number] : "";
    widget_.role = role();
    widget_.name = native::plain_name(text(Property::Name));
    widget_.identifier = text(Property::AutomationId);
    widget_.description =
        text(text(Property::FullDescription).empty() ? Property::HelpText : Property::FullDescription);
    if (const auto box = cached<std::vector<double>>(element_, Property::BoundingRectangle); box.size() == 4)
      widget_.box = {whole(box[0]), whole(box[1]), whole(box[2]), whole(box[3])};
    read_value();
    read_states();
    read_scrolling();
    return std::move(widget_);
  }

 private:
  bool is_so(Property property) const { return cached<bool>(element_, property); }
  int number(Property property) const { return cached<int>(element_, property); }
  double real(Property property) const { return cached<double>(element_, property); }
  std::string text(Property property) const { return cached<std::string>(element_, property); }
  static int whole(double number) {
    return std::isfinite(number) ? static_cast<int>(std::lround(std::clamp(number, -4e7, 4e7))) : 0;
  }
  void add(bool holds, std::uint32_t flags) { widget_.flags |= holds ? flags : 0; }
  bool takes_text() const { return is_so(Property::IsValuePatternAvailable) && !is_so(Property::ValueIsReadOnly); }

  Role role() const {
    // Browsers report "region" or "group" for plain boxes too, and "document" for an editor.
    const Role declared = role_named(text(Property::AriaRole)).value_or(Role::generic);
    const bool is_vague = (declared == Role::region || declared == Role::group) && text(Property::Name).empty();
    if (is_so(Property::IsDialog)) return Role::dialog;
    if (declared != Role::generic && declared != Role::document && !is_vague) return declared;
    if (number(Property::HeadingLevel) > no_heading) return Role::heading;
    const Role role = type_ == ControlType::Custom ? role_in(legacy_roles, number(Property::LegacyIAccessibleRole))
                                                   : role_in(roles_by_type, type_);
    // A browser's document has its address as its value. Any other with a value is an editor, if only to be read.
    if (role == Role::document &&
        (takes_text() || (is_so(Property::IsValuePatternAvailable) && !is_address(text(Property::ValueValue)))))
      return Role::textbox;
    if (role == Role::list && is_so(Property::IsSelectionPatternAvailable)) return Role::listbox;
    if (role == Role::listitem && is_so(Property::IsSelectionItemPatternAvailable)) return Role::option;
    if (role == Role::row && type_ == ControlType::DataItem &&
        (is_so(Property::IsTableItemPatternAvailable) || (outer_ != nullptr && outer_->role == Role::row)))
      return Role::cell;
    if (role == Role::menuitem && is_so(Property::IsTogglePatternAvailable)) return Role::menuitemcheckbox;
    // The raw view also has the parts that a control is drawn with.
    const bool is_decoration = !is_so(Property::IsControlElement) && (role == Role::img || role == Role::group);
    return is_decoration || (role == Role::group && text(Property::Name).empty()) ? Role::generic : role;
  }

  // A missing pattern's properties read as defaults, so each is read only if the pattern is there.
  void read_value() {
    const Role role = widget_.role;
    const bool is_text = role == Role::textbox || role == Role::searchbox;
    if (is_so(Property::IsRangeValuePatternAvailable)) {
      widget_.value = fmt::format("{:.10g}", real(Property::RangeValueValue));
      widget_.range = {real(Property::RangeValueMinimum), real(Property::RangeValueMaximum)};
      add(!is_so(Property::RangeValueIsReadOnly) && is(role, field), editable);
    } else if (is_so(Property::IsPassword)) {
      add(true, secure | editable);
    } else if (is_so(Property::IsValuePatternAvailable) && (role == Role::link || role == Role::document)) {
      widget_.url = text(Property::ValueValue);
    } else if (is_so(Property::IsValuePatternAvailable) &&
               (is(role, table_cell) || (is(role, field) && !is(role, named_by_content)))) {
      widget_.value = with_line_feeds(text(Property::ValueValue));
      add(is_text && !takes_text(), readonly);
      add(role == Role::spinbutton && takes_text(), editable);
    }
    add(is_text, editable);
    widget_.is_multiline = is_text && (type_ == ControlType::Document || contains(widget_.value, "\n"));
    if (role == Role::heading)
      widget_.level = number(Property::HeadingLevel) > no_heading ? number(Property::HeadingLevel) - no_heading : 2;
  }

  void read_states() {
    const Role role = widget_.role;
    const std::string aria = text(Property::AriaProperties);
    add(!is_so(Property::IsEnabled) && (is(role, control) || is_so(Property::IsInvokePatternAvailable)), disabled);
    add(is_so(Property::HasKeyboardFocus), focused);
    add(is_so(Property::IsRequiredForForm), required);
    add(contains(aria, "invalid=true"), invalid);
    add(number(Property::LiveSetting) != 0, live);
    add(is_so(Property::IsOffscreen), offscreen);
    add(is_so(Property::IsSelectionPatternAvailable) && is_so(Property::SelectionCanSelectMultiple), multiselectable);
    add(is_so(Property::IsInvokePatternAvailable) && !is(role, control | record | table_cell) && role != Role::text,
        clickable);
    if (is_so(Property::IsTogglePatternAvailable)) {
      const int state = number(Property::ToggleToggleState);
      add(true, checkable);
      add(state == 1, role == Role::button ? pressed : checked);
      add(state == 2, mixed);
    }
    if (is_so(Property::IsSelectionItemPatternAvailable)) {
      const bool is_radio = role == Role::radio || role == Role::menuitemradio;
      add(true, is_radio ? checkable : selectable);
      add(is_so(Property::SelectionItemIsSelected), is_radio ? checked : selected);
    }
    if (is_so(Property::IsExpandCollapsePatternAvailable)) {
      // 2 is partly expanded, and 3 a leaf.
      const int state = number(Property::ExpandCollapseExpandCollapseState);
      add(state == 0, collapsed);
      add(state == 1 || state == 2, expanded);
    }
  }

  void read_scrolling() {
    if (!is_so(Property::IsScrollPatternAvailable)) return;
    // Both are per cent. The first is -1 where it does not scroll.
    const auto axis = [&](Property position, Property view, int length) {
      const bool scrolls = real(position) >= 0 && real(view) > 0 && real(view) < 100;
      return scrolls ? native::Axis{real(position) / 100, whole(length * (100 / real(view) - 1))} : native::Axis();
    };
    widget_.across =
        axis(Property::ScrollHorizontalScrollPercent, Property::ScrollHorizontalViewSize, widget_.box.width);
    widget_.down = axis(Property::ScrollVerticalScrollPercent, Property::ScrollVerticalViewSize, widget_.box.height);
    add(widget_.across.extent > 0 || widget_.down.extent > 0, scrollable);
  }

  const Element& element_;
  const Widget* outer_;
  ControlType type_;
  Widget widget_;
};

}  // namespace

std::span<const Property> all_properties() { return properties; }

std::string with_line_feeds(const std::string& text) { return replaced(replaced(text, "\r\n", "\n"), "\r", "\n"); }

Widget widget_of(const ElementPtr& element, const Widget* outer) {
  Widget widget = Reader(*element, outer).read();
  widget.native = element;
  return widget;
}

}  // namespace handrail::uia
