#include "backends/atspi/invoker.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace handrail::atspi {
namespace {

constexpr int max_actions = 32;
// A longer list of GTK 4's has widgets for only some of its items, and so other numbers for them.
constexpr std::size_t max_whole_list = 150;

std::size_t count_characters(std::string_view text, bool in_utf16) {
  std::size_t count = 0;
  while (!text.empty()) count += take_character(text) > 0xFFFF && in_utf16 ? 2 : 1;
  return count;
}

}  // namespace

// Some toolkits log an error when an object is called on an interface that it lacks.
bool Invoker::offers(const Accessible& node, unsigned bits) {
  if (node.offers) return node.offers_any(bits);
  Message reply = ask(node, {interfaces::accessible, "GetInterfaces"});
  return (read_offers(reply) & bits) != 0;
}

std::optional<int> Invoker::action_of(const Accessible& node, std::initializer_list<std::string_view> names) {
  if (!offers(node, has_action)) return std::nullopt;
  std::vector<std::string> own(static_cast<std::size_t>(
      std::clamp(ask(node, property(interfaces::action, "NActions")).integer(), 0, max_actions)));
  Application::Batch batch(application_, deadline_);
  for (std::string& name : own) {
    batch.ask(node.object, {interfaces::action, "GetName", {static_cast<int>(&name - own.data())}},
              [&name](Message& reply) { name = ascii_lower(reply.text()); });
  }
  batch.await();
  for (const std::string_view name : names) {
    if (const auto found = std::ranges::find(own, name); found != own.end())
      return static_cast<int>(found - own.begin());
  }
  return std::nullopt;
}

std::optional<int> Invoker::menu_action_of(const Accessible& node) {
  // Every label of GTK 4's has the action, but only one whose text can be selected has the menu.
  if (application_.toolkit() == Toolkit::gtk4 && node.role() == Role::text && !node.has(State::focusable))
    return std::nullopt;
  // Chromium's, GTK 4's and Qt's.
  return action_of(node, {"showcontextmenu", "menu.popup", "showmenu"});
}

bool Invoker::run(const Accessible& node, std::optional<int> action) {
  return action && send(node, {interfaces::action, "DoAction", {*action}});
}

bool Invoker::invoke(const Accessible& node, std::initializer_list<std::string_view> names) {
  return run(node, action_of(node, names));
}

bool Invoker::turn(const Accessible& item, bool wanted) {
  const Toolkit toolkit = application_.toolkit();
  if (toolkit == Toolkit::qt) return invoke(item, {"press", "toggle"});
  if (toolkit == Toolkit::chromium) return invoke(item, {"select", "click", "press", "dodefault"});
  if (item.native == Native::page_tab && invoke(item, {"click"})) return true;
  const Accessible& list = *item.parent;
  const auto is_like_item = [&](const Accessible* other) { return other->native == item.native; };
  if (toolkit == Toolkit::gtk4 &&
      (list.children.size() > max_whole_list || !std::ranges::all_of(list.children, is_like_item)))
    return false;
  const bool is_table = item.native == Native::table_cell && offers(list, has_table);
  if (!is_table && !offers(list, has_selection)) return false;
  Message place = ask(item, {interfaces::accessible, "GetIndexInParent"});
  int index = place.is_ok() ? place.integer() : -1;
  if (is_table && index >= 0) index = ask(list, {interfaces::table, "GetRowAtIndex", {index}}).integer();
  if (index < 0) return false;
  if (is_table) return send(list, {interfaces::table, wanted ? "AddRowSelection" : "RemoveRowSelection", {index}});
  if (wanted || toolkit != Toolkit::gtk3)
    return send(list, {interfaces::selection, wanted ? "SelectChild" : "DeselectChild", {index}});
  // GTK 3's list box deselects the wrong row, so the others are selected anew instead.
  std::vector<int> kept;
  Application::Batch batch(application_, deadline_);
  for (int at = 0; at < std::ssize(list.children); ++at) {
    batch.ask(list.children[static_cast<std::size_t>(at)]->object, {interfaces::accessible, "GetState"},
              [&, at](Message& reply) {
                if (at != index && has_state(reply.bits(), State::selected)) kept.push_back(at);
              });
  }
  batch.await();
  if (!send(list, {interfaces::selection, "ClearSelection"})) return false;
  for (const int other : kept) send(list, {interfaces::selection, "SelectChild", {other}});
  return true;
}

bool Invoker::set_selected(const Accessible& item, bool wanted, bool keeps_others) {
  if (application_.toolkit() == Toolkit::chromium && (keeps_others || !wanted)) return false;
  if (!turn(item, wanted)) return false;
  if (keeps_others || item.native == Native::page_tab || application_.toolkit() == Toolkit::chromium) return true;
  // Where several can be selected, that has only added one.
  std::vector<const Accessible*> peers;
  std::ranges::copy_if(item.parent->children, std::back_inserter(peers),
                       [&](const Accessible* other) { return other->native == item.native; });
  const std::ptrdiff_t width = std::max(item.parent->columns, 1);
  const std::ptrdiff_t own_row = (std::ranges::find(peers, &item) - peers.begin()) / width;
  for (std::ptrdiff_t at = 0; at < std::ssize(peers); ++at) {
    const Accessible& other = *peers[static_cast<std::size_t>(at)];
    if (at / width == own_row || !other.has(State::selected)) continue;
    if (is_now(application_, other.object, State::selected, deadline_)) turn(other, false);
  }
  return true;
}

bool Invoker::set_text(const Accessible& field, const std::string& text) {
  return offers(field, has_editable) && send(field, {interfaces::editable, "SetTextContents", {text}});
}

bool Invoker::insert_text(const Accessible& field, const std::string& text) {
  if (!offers(field, has_editable)) return false;
  const bool has_focus = field.has(State::focused) && window_of(field).has(State::active);
  // Typing replaces a selection.
  if (has_focus && ask(field, {interfaces::text, "GetNSelections"}).integer() > 0) return false;
  const int place = ask(field, property(interfaces::text, has_focus ? "CaretOffset" : "CharacterCount")).integer();
  // GTK counts the length in bytes, and Qt in its own units.
  const bool is_qt = application_.toolkit() == Toolkit::qt;
  const auto count = static_cast<int>(count_characters(text, is_qt));
  if (!send(field, {interfaces::editable, "InsertText", {place, text, is_qt ? count : static_cast<int>(text.size())}}))
    return false;
  if (has_focus) send(field, {interfaces::text, "SetCaretOffset", {place + count}});
  return true;
}

void Invoker::move_caret_to_end(const Accessible& field) {
  if (!offers(field, has_text)) return;
  send(field,
       {interfaces::text, "SetCaretOffset", {ask(field, property(interfaces::text, "CharacterCount")).integer()}});
}

bool Invoker::select_text(const Accessible& field, const SelectText& selection) {
  if (!offers(field, has_text)) return false;
  const int start = character_count(selection.before);
  const int end = start + character_count(selection.text);
  ask(field, {interfaces::text, "SetCaretOffset", {start}});
  if (start == end) return ask(field, property(interfaces::text, "CaretOffset")).integer() == start;
  ask(field, {interfaces::text, "AddSelection", {start, end}});
  Message now = ask(field, {interfaces::text, "GetSelection", {0}});
  const int from = now.is_ok() ? now.integer() : -1;
  return from == start && now.integer() == end;
}

bool Invoker::set_number(const Accessible& node, double number) {
  if (!node.offers_any(has_value)) return false;
  send(node, assignment(interfaces::value, "CurrentValue", number));
  return true;
}

}  // namespace handrail::atspi
