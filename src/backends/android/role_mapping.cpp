#include "backends/android/role_mapping.hpp"

#include <algorithm>
#include <boost/unordered/unordered_flat_map.hpp>

#include "base/text.hpp"

namespace handrail::android {
namespace {

using Roles = boost::unordered_flat_map<std::string_view, Role>;

Role role_in(const Roles& roles, std::string_view name) {
  const auto found = roles.find(name);
  return found == roles.end() ? Role::generic : found->second;
}

// Widgets report the framework's class that they derive from, whichever toolkit made them.
Role role_of_class(std::string_view name) {
  static const Roles roles{{"Button", Role::button},
                           {"ImageButton", Role::button},
                           {"EditText", Role::textbox},
                           {"AutoCompleteTextView", Role::textbox},
                           {"MultiAutoCompleteTextView", Role::textbox},
                           {"CheckBox", Role::checkbox},
                           {"Switch", Role::switch_control},
                           {"SwitchCompat", Role::switch_control},
                           {"ToggleButton", Role::switch_control},
                           {"RadioButton", Role::radio},
                           {"RadioGroup", Role::radiogroup},
                           {"SeekBar", Role::slider},
                           {"RatingBar", Role::slider},
                           {"ProgressBar", Role::progressbar},
                           {"ListView", Role::list},
                           {"ExpandableListView", Role::list},
                           {"RecyclerView", Role::list},
                           {"GridView", Role::grid},
                           {"StaggeredGridLayoutManager", Role::grid},
                           {"TabWidget", Role::tablist},
                           {"ActionBar$Tab", Role::tab},
                           {"Spinner", Role::combobox},
                           {"NumberPicker", Role::spinbutton},
                           {"WebView", Role::document},
                           {"Toolbar", Role::toolbar},
                           {"Dialog", Role::dialog},
                           {"MenuItem", Role::menuitem},
                           {"ImageView", Role::img},
                           {"Image", Role::img}};
  return role_in(roles, name);
}

// Chromium's own names, where they are not ARIA's.
Role role_of_web(std::string_view name) {
  static const Roles roles{
      {"rootWebArea", Role::document},          {"radioButton", Role::radio},    {"textField", Role::textbox},
      {"textFieldWithComboBox", Role::textbox}, {"toggleButton", Role::button},  {"popUpButton", Role::button},
      {"comboBoxSelect", Role::combobox},       {"listBoxOption", Role::option}, {"disclosureTriangle", Role::button}};
  const Role role = role_in(roles, name);
  return role != Role::generic ? role : role_named(ascii_lower(name)).value_or(Role::generic);
}

Role declared_role(const Widget& widget) {
  if (widget.is(Trait::editable) || widget.is(Trait::password)) return Role::textbox;
  if (!widget.web_role.empty()) return role_of_web(widget.web_role);
  // It is in the user's language, so this serves only English.
  const Role described = role_named(ascii_lower(widget.role_description)).value_or(Role::generic);
  if (is(described, control)) return described;
  if (const Role role = role_of_class(widget.short_class()); role != Role::generic) return role;
  if (widget.is(Trait::checkable)) return Role::checkbox;
  if (widget.is(Trait::collection)) return Role::list;
  const bool is_bar =
      widget.short_id() == "toolbar" || widget.id.ends_with("_toolbar") || widget.short_id() == "action_bar";
  return is_bar ? Role::toolbar : Role::generic;
}

bool is_list(Role role) {
  return role == Role::list || role == Role::grid || role == Role::listbox || role == Role::menu;
}
bool has_words(const Widget& widget) { return !trim(widget.text).empty() || !trim(widget.description).empty(); }
bool is_scroll_view(const Widget& widget) { return widget.class_name.ends_with("ScrollView"); }
bool is_switch(Role role) { return role == Role::checkbox || role == Role::switch_control || role == Role::radio; }

class Interpreter {
 public:
  explicit Interpreter(const Screen& screen) : screen_(screen), all_(screen.widgets.size()) {}

  std::vector<Mapping> run() {
    const auto size = static_cast<NodeIndex>(all_.size());
    for (NodeIndex at = 0; at < size; ++at) take_as_declared(at);
    for (NodeIndex at = size; at-- > 0;) {
      if (!all_[at].shows) continue;
      if (all_[at].is_operable) take_role_from_parts(at);
      find_tabs(at);
    }
    for (NodeIndex at = size; at-- > 0;) {
      const Mapping& mapping = all_[at];
      if (!screen_.is_root(at) && ((mapping.shows && mapping.is_operable) || mapping.holds_operable))
        all_[screen_[at].parent].holds_operable = true;
    }
    for (NodeIndex at = 0; at < size; ++at) {
      if (!all_[at].shows) continue;
      settle_role(at);
      add_states(at);
      choose_reader_mode(at);
    }
    return std::move(all_);
  }

 private:
  bool is_leaf(NodeIndex at) const { return screen_[at].end == at + 1; }

  // These keep all their content, and scroll to any of it on request. A list or a pager does not.
  bool is_scrolled_away(NodeIndex at) const {
    const auto scroller = screen_.nearest(screen_[at].parent, [](const Widget& each) {
      return each.is(Trait::scrollable) || each.short_class() == "WebView";
    });
    if (!scroller || !all_[screen_[at].parent].shows) return false;
    const Widget& outer = screen_[*scroller];
    // WebView calls them visible, and gives them no height.
    return ((is_scroll_view(outer) && screen_[at].is(Trait::invisible)) || outer.short_class() == "WebView") &&
           screen_[at].box.value_or(Rect()).clipped_to(outer.box.value_or(Rect())).empty();
  }

  void take_as_declared(NodeIndex at) {
    const Widget& widget = screen_[at];
    Mapping& mapping = all_[at];
    mapping.shows = widget.shows();
    if (!widget.shows() && screen_.is_live() && !screen_.is_root(at) && is_scrolled_away(at)) {
      mapping.shows = true;
      mapping.flags |= offscreen;
    }
    mapping.role = declared_role(widget);
    const Widget& outer = screen_[widget.parent];
    const Role outer_role = screen_.is_root(at) ? Role::generic : all_[widget.parent].role;
    const bool is_web = !widget.web_role.empty();
    mapping.is_row = is_list(outer_role) && !is_web;
    // An old ListView takes the clicks for its rows.
    const bool is_pressed =
        widget.takes_clicks() || (mapping.is_row && outer.is(Trait::clickable) && !screen_.is_live());
    // React Native's buttons may not admit to being clickable.
    const bool is_touchable = widget.short_class() == "ViewGroup" && widget.is(Trait::focusable) &&
                              widget.end - at <= 4 && !is_leaf(at) && !widget.is(Trait::scrollable);
    const bool is_container = is_list(mapping.role) || mapping.role == Role::document || widget.is(Trait::scrollable);
    mapping.is_operable =
        ((is_pressed || is_touchable || widget.takes_long_clicks()) && (!is_container || is(mapping.role, control))) ||
        (is(mapping.role, control) && (widget.is(Trait::focusable) || !is(mapping.role, named_by_content)));
    if (outer_role == Role::tablist && !is_web) mapping.role = Role::tab;
    if (outer_role == Role::menu && !is_web) mapping.role = Role::menuitem;
    if (outer_role == Role::listbox && !is_web) mapping.role = Role::option;
    if (mapping.role == Role::list && !is_web) mapping.role = kind_of_list(at);
    mapping.is_operable = mapping.is_operable || mapping.role == Role::tab || mapping.role == Role::menuitem ||
                          mapping.role == Role::option;
    mapping.is_row = mapping.is_row && (outer_role == Role::list || outer_role == Role::grid);
  }

  // The list of a popup holds commands, with titles, or the choices of a spinner.
  Role kind_of_list(NodeIndex at) const {
    const Widget& list = screen_[at];
    const Window& window = screen_.windows[list.window];
    const bool fills_popup = window.kind == Window::Kind::floating && at - window.root <= 2 && list.id.empty();
    if (!fills_popup && list.short_id() != "select_dialog_listview") return Role::list;
    const auto inside = std::span(screen_.widgets).subspan(at, list.end - at);
    return std::ranges::any_of(inside, [](const Widget& each) { return each.short_id() == "title"; }) ? Role::menu
                                                                                                      : Role::listbox;
  }

  // Compose keeps a control's role in an empty child, and a settings row keeps its state in an unclickable switch.
  void take_role_from_parts(NodeIndex at) {
    Mapping& mapping = all_[at];
    std::vector<NodeIndex> parts;
    for (NodeIndex inner = at + 1; inner < screen_[at].end;
         inner = all_[inner].is_operable ? screen_[inner].end : inner + 1) {
      const Mapping& part = all_[inner];
      const bool is_mark = is_switch(part.role) || (part.role == Role::button && !has_words(screen_[inner]));
      if (part.shows && !part.is_operable && is_mark) parts.push_back(inner);
    }
    const bool is_open = mapping.role == Role::generic || mapping.role == Role::menuitem ||
                         (mapping.role == Role::checkbox && screen_[at].short_class() == "View");
    if (mapping.role == Role::combobox) {
      for (const NodeIndex part : parts) all_[part].role = Role::generic;
    }
    if (parts.size() != 1 || !is_open) return;
    const Role role = std::exchange(all_[parts[0]].role, Role::generic);
    if (!is_switch(role)) return;
    if (screen_[parts[0]].is(Trait::checked)) mapping.flags |= checked;
    const Role in_menu = role == Role::radio ? Role::menuitemradio : Role::menuitemcheckbox;
    mapping.role = mapping.role == Role::menuitem ? in_menu : role;
  }

  // Tabs and bottom bars have no class of their own: one of them is selected, and only the others need be clickable.
  void find_tabs(NodeIndex at) {
    if (screen_[at].end < at + 3) return;
    std::vector<NodeIndex> peers = screen_.children_of(at);
    std::erase_if(peers, [&](NodeIndex child) {
      const Widget& widget = screen_[child];
      const bool is_plain = all_[child].role == Role::generic || all_[child].role == Role::button;
      return !all_[child].shows || !is_plain ||
             (!all_[child].is_operable && !(widget.is(Trait::selected) && widget.is(Trait::focusable)));
    });
    const auto is_chosen = [&](NodeIndex peer) { return screen_[peer].is(Trait::selected); };
    const auto is_alike = [&](NodeIndex peer) { return screen_[peer].class_name == screen_[peers[0]].class_name; };
    if (peers.size() < 2 || std::ranges::count_if(peers, is_chosen) != 1 || !std::ranges::all_of(peers, is_alike))
      return;
    for (const NodeIndex peer : peers) {
      all_[peer].is_operable = true;
      all_[peer].flags |= selectable;
    }
  }

  void settle_role(NodeIndex at) {
    const Widget& widget = screen_[at];
    Mapping& mapping = all_[at];
    const bool is_plain = mapping.role == Role::generic || mapping.role == Role::img;
    if (is_plain && mapping.is_operable && !mapping.holds_operable) {
      mapping.role = Role::button;
    } else if (is_plain && mapping.is_operable) {
      // A button holds no other controls.
      mapping.role = mapping.is_row ? Role::listitem : Role::group;
      mapping.flags |= clickable;
    } else if ((mapping.role == Role::generic && widget.is(Trait::scrollable)) ||
               (mapping.role == Role::text && !is_leaf(at))) {
      mapping.role = Role::group;
    } else if (mapping.role == Role::generic && (widget.is(Trait::heading) || is_title(at))) {
      mapping.role = Role::heading;
    } else if (mapping.role == Role::generic && has_words(widget)) {
      const bool says_two_things = !trim(widget.description).empty() && !trim(widget.text).empty() &&
                                   !contains(collapse_space(widget.description), collapse_space(widget.text));
      mapping.role = is_leaf(at) && !says_two_things ? Role::text : Role::group;
    } else if (mapping.role == Role::generic && mapping.is_row) {
      mapping.role = Role::listitem;
    }
  }

  // The title identifies the screen, so that a ref from another screen does not match a twin here.
  bool is_title(NodeIndex at) {
    Mapping& bar = all_[screen_[at].parent];
    if (bar.role != Role::toolbar || screen_[at].short_class() != "TextView" || !has_words(screen_[at])) return false;
    return !std::exchange(bar.is_titled, true);
  }

  void add_states(NodeIndex at) {
    const Widget& widget = screen_[at];
    Mapping& mapping = all_[at];
    const Role role = mapping.role;
    const auto add = [&](bool holds, std::uint32_t flags) { mapping.flags |= holds ? flags : 0; };
    const bool is_operable = mapping.is_operable || is(role, control);
    add(true, has_native_actions);
    add(is_switch(role) || role == Role::menuitemcheckbox || role == Role::menuitemradio, checkable);
    add(widget.is(Trait::checkable) && is_operable, checkable);
    add(widget.is(Trait::checked) && is_operable, checked);
    add(role == Role::tab || role == Role::option, selectable);
    // A selected view marks its children selected too, and a label is selected to start its marquee.
    add(widget.is(Trait::selected) && is_operable && !is(role, field), selected);
    add(widget.is(Trait::disabled) && is_operable, disabled);
    add(widget.is(Trait::focused) && is_operable, focused);
    add(widget.is(Trait::scrollable) && !is(role, control), scrollable);
    add(widget.is(Trait::password), secure);
    add(widget.is(Trait::invalid), invalid);
    add(widget.is(Trait::live), live);
    add(role == Role::textbox || role == Role::searchbox || role == Role::slider, editable);
    add(widget.offers(Action::collapse), expanded);
    add(!widget.offers(Action::collapse) && (widget.offers(Action::expand) || role == Role::combobox), collapsed);
  }

  // A dump lacks importantForAccessibility. A layout is taken as unimportant unless it has content or actions.
  bool is_important(NodeIndex at) const {
    const Widget& widget = screen_[at];
    if (screen_.is_live() || widget.is(Trait::unimportant)) return !widget.is(Trait::unimportant);
    return all_[at].is_operable || all_[at].is_row || has_words(widget) || widget.is(Trait::focusable) ||
           holds_items(at);
  }

  bool holds_items(NodeIndex at) const {
    const Role role = all_[at].role;
    return role != Role::combobox &&
           (is_list(role) || screen_[at].is(Trait::scrollable) || is_scroll_view(screen_[at]));
  }

  void choose_reader_mode(NodeIndex at) {
    const Widget& widget = screen_[at];
    Mapping& mapping = all_[at];
    NodeIndex outer = widget.parent;
    while (!screen_.is_root(outer) && all_[outer].reader_mode == ReaderMode::silent) outer = screen_[outer].parent;
    // Web content is stepped through element by element.
    const bool is_page = mapping.role == Role::document;
    const bool is_item =
        outer != at && holds_items(outer) && all_[outer].role != Role::document && (has_words(widget) || !is_leaf(at));
    const bool is_actionable = mapping.is_operable || widget.is(Trait::focusable) || widget.offers(Action::focus);
    const bool is_backdrop =
        !is_leaf(at) && !is_actionable && widget.box == screen_[screen_.windows[widget.window].root].box;
    if (!is_important(at) || is_backdrop) {
      mapping.reader_mode = ReaderMode::silent;
    } else if (!is_page &&
               (is_actionable || is_item || (mapping.role == Role::group && has_words(widget) && is_leaf(at)))) {
      mapping.reader_mode = ReaderMode::merges_children;
    }
  }

  const Screen& screen_;
  std::vector<Mapping> all_;
};

}  // namespace

std::vector<Mapping> map_widgets(const Screen& screen) { return Interpreter(screen).run(); }

}  // namespace handrail::android
