// The world as Windows documents it: cached properties, patterns, their errors, top-level windows and SendInput.
#include <algorithm>
#include <array>
#include <cmath>
#include <thread>
#include <utility>

#include "base/deadline.hpp"
#include "base/text.hpp"
#include "systems.hpp"
#include "world.hpp"

namespace handrail::simulated {
namespace {

using namespace os::uia;
namespace win32 = os::win32;

constexpr int own_pid = 7;
constexpr int border = 7;

bool is_dpi_aware = false;
bool moves_focus = true;
bool sent_last_input = false;

std::unique_lock<std::recursive_mutex> enter() {
  std::unique_lock lock(world().mutex);
  world().catch_up();
  return lock;
}

bool has_fault(const char* name) { return world().faults.contains(name); }
// The screen is at 150%.
Rect scaled(Rect box) {
  return is_dpi_aware ? box : Rect{box.x * 2 / 3, box.y * 2 / 3, box.width * 2 / 3, box.height * 2 / 3};
}
bool is_list(const Part& part) { return part.kind == Kind::menu && part.parent->kind == Kind::combo; }
bool has_own_window(const Part& part) {
  return part.kind == Kind::window || (part.kind == Kind::menu && !is_list(part));
}
bool is_item(const Part& part) {
  return part.kind == Kind::radio || part.kind == Kind::tab || part.kind == Kind::row || part.kind == Kind::option;
}
bool expands(const Part& part) {
  return part.kind == Kind::combo || part.kind == Kind::menu_title || part.kind == Kind::row ||
         part.kind == Kind::triangle;
}

ControlType type_of(const Part& part) {
  using enum ControlType;
  // In the order of Kind.
  constexpr std::array types{Window,  MenuBar,  MenuItem,    Menu,     MenuItem, Text,   Edit,
                             Button,  CheckBox, RadioButton, ComboBox, ListItem, Slider, Tab,
                             TabItem, Tree,     TreeItem,    Group,    Button,   Pane,   Document};
  return is_list(part) ? List : types[static_cast<std::size_t>(part.kind)];
}

int expansion_of(const Part& part) {
  if (!expands(part) || (part.kind == Kind::row && part.children.empty())) return 3;
  return (part.kind == Kind::row || part.kind == Kind::triangle ? part.is_open : part.children.front()->is_open) ? 1
                                                                                                                 : 0;
}

// A pattern that is missing has these defaults all the same.
Value property_of(Part& part, Property property) {
  const bool scrolls = part.kind == Kind::scroller;
  const bool is_away = !shows(part) || is_scrolled_away(part) || window_of(part).is_minimized;
  const Rect box = is_away ? Rect() : scaled(part.box);
  switch (property) {
    case Property::RuntimeId:
      return std::vector{42, part.id};
    case Property::BoundingRectangle:
      return std::vector<double>{1.0 * box.x, 1.0 * box.y, 1.0 * box.width, 1.0 * box.height};
    case Property::ControlType:
      return static_cast<int>(type_of(part));
    case Property::Name:
      return part.kind == Kind::section ? "" : "\u200E" + part.name;
    case Property::NativeWindowHandle:
      return has_own_window(part) || (part.kind == Kind::combo && has_fault("win32")) ? part.id + 1 : 0;
    case Property::HasKeyboardFocus:
      return world().focus == &part;
    case Property::IsKeyboardFocusable:
      return part.kind != Kind::label;
    case Property::IsControlElement:
      return true;
    case Property::IsEnabled:
      return part.is_enabled;
    case Property::IsPassword:
      return part.is_secret;
    case Property::IsOffscreen:
      return is_away;
    case Property::IsDialog:
      return part.owner != nullptr;
    case Property::HeadingLevel:
      return 80050;
    case Property::IsInvokePatternAvailable:
      return (part.kind == Kind::button || part.kind == Kind::menu_item) && !has_fault("no patterns");
    case Property::IsTogglePatternAvailable:
      return part.kind == Kind::check;
    case Property::ToggleToggleState:
      return part.kind == Kind::check ? static_cast<int>(part.is_on) : 2;
    case Property::IsValuePatternAvailable:
      return part.kind == Kind::edit && !has_fault("no value");
    case Property::IsTextPatternAvailable:
      return part.kind == Kind::edit;
    case Property::ValueValue:
      return part.kind == Kind::edit && !part.is_secret ? part.value : "";
    case Property::ValueIsReadOnly:
      return part.kind != Kind::edit;
    case Property::IsRangeValuePatternAvailable:
      return part.kind == Kind::slider;
    case Property::RangeValueValue:
      return 1.0 * part.number;
    case Property::RangeValueMaximum:
      return 100.0;
    case Property::IsSelectionPatternAvailable:
      return is_list(part) || part.kind == Kind::tabs || part.kind == Kind::tree;
    case Property::IsSelectionItemPatternAvailable:
      return is_item(part);
    case Property::SelectionItemIsSelected:
      return part.is_on;
    case Property::IsExpandCollapsePatternAvailable:
      return expands(part);
    case Property::ExpandCollapseExpandCollapseState:
      return expansion_of(part);
    case Property::IsScrollPatternAvailable:
      return scrolls;
    case Property::ScrollHorizontalScrollPercent:
      return -1.0;
    case Property::ScrollVerticalScrollPercent:
      return scrolls ? 100.0 * part.number / extent_of(part) : 0.0;
    case Property::ScrollVerticalViewSize:
      return scrolls ? 100.0 * scroller_height / (extent_of(part) + scroller_height) : 100.0;
    default:
      return {};
  }
}

// A menu is a window of its own, and a window's dialogs are among its children too.
std::vector<Part*> children_of(Part& part) {
  std::vector<Part*> children = part.children;
  std::erase_if(children,
                [&](const Part* each) { return has_own_window(*each) || (part.kind == Kind::tab && !part.is_on); });
  std::ranges::copy_if(world().windows, std::back_inserter(children),
                       [&](const Part* each) { return each->owner == &part; });
  return children;
}

Status act(Part& part, const Call& call) {
  World& all = world();
  const auto by = [&](Property pattern, auto work) {
    if (property_of(part, pattern) != Value(true)) return status::no_pattern;
    if (!part.is_enabled) return status::not_enabled;
    if (moves_focus) all.raise(window_of(part));
    work();
    return has_fault("qt") ? status::not_available : status::ok;
  };
  switch (call.method) {
    case Method::Invoke:
      return by(Property::IsInvokePatternAvailable, [&] { all.press(part); });
    case Method::Toggle:
      return by(Property::IsTogglePatternAvailable, [&] { all.press(part); });
    case Method::Expand:
    case Method::Collapse:
      return expands(part) && expansion_of(part) == 3 ? status::invalid_operation
                                                      : by(Property::IsExpandCollapsePatternAvailable,
                                                           [&] { all.set_open(part, call.method == Method::Expand); });
    case Method::Select:
      return by(Property::IsSelectionItemPatternAvailable, [&] {
        const auto tell = all.tell;
        if (has_fault("win32")) all.tell = [](const std::string&) {};
        all.select(part);
        all.tell = tell;
      });
    case Method::SetValue:
      return by(Property::IsValuePatternAvailable, [&] { all.set_text(part, call.text); });
    case Method::SetRangeValue:
      return call.number > 100 ? status::invalid_argument : by(Property::IsRangeValuePatternAvailable, [&] {
        all.set_number(part, static_cast<int>(call.number));
      });
    case Method::SetScrollPercent:
      return call.number != -1 ? status::invalid_operation : by(Property::IsScrollPatternAvailable, [&] {
        all.set_number(part, static_cast<int>(std::lround(call.vertical * extent_of(part) / 100)));
      });
    case Method::ScrollIntoView:
      return around(part, Kind::scroller) == nullptr ? status::no_pattern : (all.reveal(part), status::ok);
    case Method::SetFocus:
      return all.give_focus(part), status::ok;
    case Method::ShowContextMenu:
      return part.kind != Kind::button || part.children.empty() ? status::not_supported
                                                                : (all.set_open(part, true), status::ok);
    default:
      return status::no_pattern;
  }
}

// NOLINTBEGIN(misc-no-recursion): the parts are a few levels deep.
class CachedElement : public Element {
 public:
  CachedElement(Part& part, const CacheRequest& request, int levels) : part_(part) {
    ++world().live_objects;
    for (const Property property : request.properties) values_[property] = property_of(part, property);
    for (Part* child : levels > 0 ? children_of(part) : std::vector<Part*>())
      children_.push_back(std::make_shared<CachedElement>(*child, request, levels - 1));
  }
  CachedElement(const CachedElement&) = delete;
  CachedElement& operator=(const CachedElement&) = delete;
  ~CachedElement() override {
    const std::scoped_lock lock(world().mutex);
    --world().live_objects;
  }

  static Status fetch(Part& part, const CacheRequest& request, ElementPtr& result) {
    const auto lock = enter();
    ++world().crossings;
    if (!part.is_alive) return status::not_available;
    if (world().faults.erase("busy") != 0) return status::retry_later;
    if (has_fault("frozen") || (has_fault("huge") && request.scope == Scope::subtree)) return status::timed_out;
    result = std::make_shared<CachedElement>(part, request,
                                             request.scope == Scope::subtree         ? 100
                                             : request.scope == Scope::with_children ? 1
                                                                                     : 0);
    return status::ok;
  }

  // What was not asked for is not there.
  Value cached(Property property) const override { return values_.contains(property) ? values_.at(property) : Value(); }
  std::vector<ElementPtr> cached_children() const override { return children_; }
  Status build_updated_cache(const CacheRequest& request, ElementPtr& result) const override {
    return fetch(part_, request, result);
  }

  Status text(int /*max_length*/, std::string& result) const override {
    const auto lock = enter();
    ++world().crossings;
    result = part_.value;
    return part_.is_secret ? status::invalid_operation : status::ok;
  }

  Status call(const Call& call) const override {
    auto lock = enter();
    ++world().crossings;
    const Status result = part_.is_alive ? act(part_, call) : status::not_available;
    // Invoke does not return while the dialog that it opened is up.
    while (call.method == Method::Invoke && part_.name == "Ask" && world().is_blocked(window_of(part_))) {
      lock.unlock();
      std::this_thread::sleep_for(Millis(10));
      lock.lock();
    }
    return result;
  }

 private:
  Part& part_;
  std::map<Property, Value> values_;
  std::vector<ElementPtr> children_;
};
// NOLINTEND(misc-no-recursion)

Part& part_of(win32::WindowHandle window) { return world().part(static_cast<int>(window) - 1); }
win32::WindowHandle handle_of(const Part* part) {
  return part == nullptr ? 0 : static_cast<win32::WindowHandle>(part->id) + 1;
}

class SimulatedClient : public Client {
 public:
  void set_timeouts(unsigned /*connection_ms*/, unsigned /*transaction_ms*/) override {}
  void set_auto_focus(bool is_on) override { moves_focus = is_on; }
  Status from_window(std::uint64_t window, const CacheRequest& request, ElementPtr& result) override {
    const auto lock = enter();
    return CachedElement::fetch(part_of(window), request, result);
  }
};

class SimulatedSystem : public win32::System {
 public:
  void become_dpi_aware() override { is_dpi_aware = true; }

  std::vector<win32::TopWindow> top_windows() override {
    const auto lock = enter();
    std::vector<Part*> parts = world().windows;
    if (world().menu != nullptr) parts.insert(parts.begin(), world().menu);
    std::vector<win32::TopWindow> all;
    for (Part* part : parts) {
      const Rect box = scaled(part->box);
      const bool is_menu = part->kind == Kind::menu;
      all.push_back({.handle = handle_of(part),
                     .owner = handle_of(part->owner),
                     .pid = window_of(*part).number,
                     .title = is_menu ? "" : part->name,
                     .class_name = !is_menu         ? "Form"
                                   : is_list(*part) ? "ComboLBox"
                                                    : "#32768",
                     .outer = {box.x - border, box.y, box.x + box.width + border, box.y + box.height + border},
                     .frame = {box.x, box.y, box.x + box.width, box.y + box.height},
                     .style = is_list(*part) ? 0
                              : is_menu      ? win32::style_popup
                                             : win32::style_caption,
                     .extra_style = is_menu ? win32::extra_tool_window : 0,
                     .is_visible = true,
                     .is_iconic = part->is_minimized,
                     .is_zoomed = part->is_on,
                     .is_enabled = !world().is_blocked(*part),
                     .is_hung = has_fault("hung")});
    }
    all.push_back({.handle = 999'999,
                   .pid = 4,
                   .title = "A suspended application",
                   .outer = {0, 0, 500, 500},
                   .is_visible = true,
                   .is_cloaked = true});
    return all;
  }

  win32::WindowHandle foreground() override {
    const auto lock = enter();
    return world().windows.empty() || world().windows.front()->is_minimized ? 0 : handle_of(world().windows.front());
  }

  win32::WindowHandle top_window_at(int x, int y) override {
    const auto lock = enter();
    if (has_fault("topmost")) return 999'999;
    return handle_of(world().menu != nullptr && world().menu->box.holds({x, y}) ? world().menu
                                                                                : world().window_at({x, y}));
  }

  win32::Edges all_screens() override {
    return {screen.x, screen.y, screen.x + screen.width, screen.y + screen.height};
  }

  bool set_foreground(win32::WindowHandle window) override {
    const auto lock = enter();
    const bool may = std::exchange(sent_last_input, false);
    if (may) world().raise(part_of(window));
    return may;
  }

  void show(win32::WindowHandle window, win32::Show how) override {
    const auto lock = enter();
    Part& part = part_of(window);
    if (!part.is_minimized && how != win32::Show::minimize) part.is_on = how == win32::Show::maximize;
    part.is_minimized = how == win32::Show::minimize;
  }

  void post_close(win32::WindowHandle window) override {
    const auto lock = enter();
    const int pid = part_of(window).number;
    if (!world().is_blocked(part_of(window))) world().remove(part_of(window));
    if (std::ranges::count(world().windows, pid, &Part::number) == 0 && pid != shell_pid()) world().kill(pid);
  }

  void place(win32::WindowHandle window, win32::Edges outer) override {
    const auto lock = enter();
    part_of(window).box = {outer.left + border, outer.top, outer.right - outer.left - 2 * border,
                           outer.bottom - outer.top - border};
  }

  std::vector<std::uint8_t> print(win32::WindowHandle /*window*/, int width, int height) override {
    return std::vector<std::uint8_t>(std::size_t{4} * width * height, 0xEE);
  }

  std::size_t send(std::span<const win32::Input> inputs) override {
    for (const win32::Input& input : inputs) {
      const auto lock = enter();
      if (has_fault("locked")) return 0;
      input.is_key ? take_key(input) : take_pointer(input);
      sent_last_input = true;
    }
    return inputs.size();
  }

  int key_of(char16_t character) override { return character >= 'a' && character <= 'z' ? character - 'a' + 'A' : -1; }

  std::string process_name(int pid) override {
    const auto lock = enter();
    return world().programs.contains(pid) ? world().programs[pid] : "";
  }

  bool has_swapped_buttons() override { return has_fault("left-handed"); }
  int shell_pid() override { return has_fault("shell") ? world().programs.begin()->first : 0; }
  std::vector<std::pair<std::string, std::string>> apps_folder() override {
    return {{"Chat", "Chat_8wekyb3d8bbwe!App"}};
  }
  int own_pid() override { return simulated::own_pid; }

  std::optional<bool> is_elevated(int pid) override {
    const auto lock = enter();
    return pid != simulated::own_pid && has_fault("elevated");
  }

  void kill(int pid) override {
    const auto lock = enter();
    world().kill(pid);
  }

  std::optional<int> shell_open(const std::string& file, const std::vector<std::string>& /*arguments*/,
                                const std::string& /*folder*/) override {
    const auto lock = enter();
    const int pid = world().start(file == R"(shell:AppsFolder\Chat_8wekyb3d8bbwe!App)" ? "Electron" : file);
    return pid == 0 ? std::nullopt : std::optional(pid);
  }

  std::string handler_of(const std::string& /*scheme*/) override { return R"(C:\Program Files\Browser\browser.exe)"; }

 private:
  void take_key(const win32::Input& input) {
    const bool is_down = (input.flags & win32::input::key_up) == 0;
    if (input.virtual_key == 0x11) modifiers_ = is_down ? control_key : 0;
    if (input.virtual_key == 0x10) modifiers_ = is_down ? shift_key : 0;
    if (!is_down) return;
    static const std::map<int, std::string> names{
        {0x08, "Backspace"}, {0x09, "Tab"},  {0x0D, "Enter"},      {0x1B, "Escape"}, {0x20, " "},
        {0x23, "End"},       {0x24, "Home"}, {0x27, "ArrowRight"}, {0x2E, "Delete"}, {'A', "a"}};
    if (names.contains(input.virtual_key)) world().key({names.at(input.virtual_key), modifiers_}, control_key);
    if ((input.flags & win32::input::key_unicode) == 0) return;
    units_.append({static_cast<char>(input.unit), static_cast<char>(input.unit >> 8)});
    if ((input.unit & 0xFC00) != 0xD800)
      world().key({decode_text_file("\xFF\xFE" + std::exchange(units_, ""))}, control_key);
  }

  static void take_pointer(const win32::Input& input) {
    using namespace win32::input;
    const auto has = [&](std::uint32_t flags) { return (input.flags & flags) != 0; };
    if (has(on_all_screens))
      world().point({screen.x + input.x * screen.width / 65536, screen.y + input.y * screen.height / 65536});
    if (has(left_down | left_down << 1)) world().set_button(has_fault("left-handed"), has(left_down));
    if (has(right_down | right_down << 1)) world().set_button(!has_fault("left-handed"), has(right_down));
    if (has(wheel)) world().turn_wheel(-input.wheel / 2);
  }

  unsigned modifiers_ = 0;
  std::string units_;
};

}  // namespace

std::shared_ptr<win32::System> win32_system() { return std::make_shared<SimulatedSystem>(); }

Status connect_uia(std::shared_ptr<Client>& client) {
  client = std::make_shared<SimulatedClient>();
  return status::ok;
}

}  // namespace handrail::simulated
