#include "backends/android/dump.hpp"

#include <algorithm>
#include <array>
#include <boost/unordered/unordered_flat_map.hpp>
#include <boost/unordered/unordered_flat_set.hpp>
#include <charconv>
#include <pugixml.hpp>

#include "base/error.hpp"
#include "base/text.hpp"
#include "model/hash.hpp"

namespace handrail::android {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr int max_coordinate = 100'000'000;
constexpr std::uint32_t max_number = (1U << 30) - 1;
constexpr std::size_t min_distinct_secret = 4;

struct Failure {
  std::string_view sign;
  std::string_view cause;
  std::string_view advice;
};

constexpr std::string_view dump_again = "Make another: adb exec-out uiautomator dump /dev/tty > screen.xml";
constexpr auto failures = std::to_array<Failure>({
    {"could not get idle state", "the screen never kept still for a second",
     "Stop what moves on it, or switch animations off in the developer options, and dump it again."},
    {"null root node", "the screen was off, or between two windows", "Wake the device, and dump it again."},
    {"already registered", "another testing tool was using the device", "Stop that tool, and dump it again."},
    {"Killed", "uiautomator was killed, as it is while another testing tool uses the device",
     "Stop that tool, and dump it again."},
    {"dumped to:", "the dump itself stayed on the device", dump_again},
    {"ERROR:", "", dump_again},
    {"error:", "", dump_again},
    {"adb:", "", dump_again},
    {"Exception", "", dump_again},
});

[[noreturn]] void reject(const std::string& subject, std::string_view why, std::string_view advice = dump_again) {
  throw Error(Code::file_error, fmt::format("{} {}", subject, why), std::string(advice));
}

[[noreturn]] void reject_message(std::string_view text, const std::string& subject) {
  if (trim(text).empty()) reject(subject, "is empty");
  for (const auto& [sign, cause, advice] : failures) {
    const std::size_t at = text.find(sign);
    if (at == none) continue;
    const std::size_t start = text.rfind('\n', at) + 1;
    const std::string line = quote_brief(trim(text.substr(start, text.find('\n', at) - start)));
    reject(subject, fmt::format("holds only the message {}{}{}", line, cause.empty() ? "" : ": ", cause), advice);
  }
  reject(subject, "is not a dump of an Android screen: it has no <hierarchy>");
}

std::size_t start_of_dump(std::string_view text) {
  const std::size_t start = text.find("<hierarchy");
  return std::min(start, text.substr(0, start).find("<displays"));
}

// Reads `&#55357;` or `&#xd83d;`.
std::optional<char32_t> take_reference(std::string_view& text) {
  if (!text.starts_with("&#")) return std::nullopt;
  const bool is_hex = text.starts_with("&#x");
  std::uint32_t number = 0;
  const char* const end = text.data() + text.size();
  const auto [next, problem] = std::from_chars(text.data() + (is_hex ? 3 : 2), end, number, is_hex ? 16 : 10);
  if (problem != std::errc() || next == end || *next != ';') return std::nullopt;
  text.remove_prefix(static_cast<std::size_t>(next + 1 - text.data()));
  return number;
}

// Some writers give each half of a surrogate pair a reference of its own, which no XML parser joins.
std::string repaired(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (;;) {
    const auto* const odd = std::ranges::find_if(text, [](char c) { return c == '&' || (c & 0x80) != 0 || c == 0; });
    out.append(text.begin(), odd);
    text = {odd, text.end()};
    if (text.empty()) return out;
    const std::optional<char32_t> referred = take_reference(text);
    char32_t character = referred ? *referred : take_character(text);
    std::string_view rest = text;
    if (const char32_t low = take_reference(rest).value_or(0); character >> 10 == 0x36 && low >> 10 == 0x37) {
      character = 0x10000 + ((character & 0x3FF) << 10 | (low & 0x3FF));
      text = rest;
    }
    if (character == 0 || character >> 11 == 0x1B || character > 0x10FFFF) character = 0xFFFD;
    if (referred && character < 0x80) {
      out += fmt::format("&#{};", static_cast<unsigned>(character));
    } else {
      append_character(out, character);
    }
  }
}

std::optional<Rect> box_of(std::string_view text) {
  std::array<int, 4> sides{};
  const char* at = text.data();
  for (int& side : sides) {
    at = std::find_if(at, text.end(), [](char c) { return c == '-' || is_digit(c); });
    const auto [next, problem] = std::from_chars(at, text.end(), side);
    if (problem != std::errc()) return std::nullopt;
    side = std::clamp(side, -max_coordinate, max_coordinate);
    at = next;
  }
  return Rect{sides[0], sides[1], sides[2] - sides[0], sides[3] - sides[1]};
}

using Setter = void (*)(Widget&, std::string_view);

template <std::string_view Widget::* Member>
void set_text(Widget& widget, std::string_view value) {
  widget.*Member = value;
}

template <auto Member>
void set_number(Widget& widget, std::string_view value) {
  widget.*Member = static_cast<int>(std::clamp<long long>(parse_integer(value).value_or(0), 0, max_number));
}

template <Trait Which, bool When = true>
void set_trait(Widget& widget, std::string_view value) {
  if (value == (When ? "true" : "false")) widget.set(Which);
}

Widget widget_of(const pugi::xml_node& element) {
  static const boost::unordered_flat_map<std::string_view, Setter> setters{
      {"class", set_text<&Widget::class_name>},
      {"package", set_text<&Widget::package>},
      {"resource-id", set_text<&Widget::id>},
      {"text", set_text<&Widget::text>},
      {"content-desc", set_text<&Widget::description>},
      {"hint", set_text<&Widget::hint>},
      {"label", set_text<&Widget::label>},
      {"error", set_text<&Widget::error>},
      {"state-description", set_text<&Widget::state>},
      {"progress", set_text<&Widget::progress>},
      {"web-role", set_text<&Widget::web_role>},
      {"role-description", set_text<&Widget::role_description>},
      {"url", set_text<&Widget::url>},
      {"action-ids", set_text<&Widget::actions>},
      {"print", set_text<&Widget::print>},
      {"handle", set_number<&Widget::number>},
      {"read-before", set_number<&Widget::read_before>},
      {"read-after", set_number<&Widget::read_after>},
      {"drawing-order", set_number<&Widget::drawing_order>},
      {"checkable", set_trait<Trait::checkable>},
      {"checked", set_trait<Trait::checked>},
      {"clickable", set_trait<Trait::clickable>},
      {"long-clickable", set_trait<Trait::long_clickable>},
      {"focusable", set_trait<Trait::focusable>},
      {"screen-reader-focusable", set_trait<Trait::focusable>},
      {"focused", set_trait<Trait::focused>},
      {"scrollable", set_trait<Trait::scrollable>},
      {"password", set_trait<Trait::password>},
      {"selected", set_trait<Trait::selected>},
      {"editable", set_trait<Trait::editable>},
      {"content-invalid", set_trait<Trait::invalid>},
      {"heading", set_trait<Trait::heading>},
      {"live", set_trait<Trait::live>},
      {"collection", set_trait<Trait::collection>},
      {"showing-hint", set_trait<Trait::showing_hint>},
      {"caret-inside", set_trait<Trait::caret_inside>},
      {"enabled", set_trait<Trait::disabled, false>},
      {"displayed", set_trait<Trait::invisible, false>},
      {"visible-to-user", set_trait<Trait::invisible, false>},
      {"a11y-important", set_trait<Trait::unimportant, false>},
      {"bounds", [](Widget& widget, std::string_view value) { widget.box = box_of(value); }},
  };
  Widget widget;
  for (pugi::xml_attribute each = element.first_attribute(); !each.empty(); each = each.next_attribute()) {
    const std::string_view value = each.value();
    if (value.empty()) continue;
    if (const auto found = setters.find(each.name()); found != setters.end()) found->second(widget, value);
  }
  // Appium's tag is the class.
  if (widget.class_name.empty() && contains(element.name(), ".")) widget.class_name = element.name();
  if (widget.is(Trait::showing_hint) && widget.hint.empty()) widget.hint = widget.text;
  // Unlike the agent, a dump does not mark hint text.
  const bool is_guess = widget.number == 0 && widget.text == widget.hint && contains(widget.class_name, "EditText");
  if (widget.is(Trait::showing_hint) || is_guess) widget.text = {};
  return widget;
}

// Some applications repeat a password in the field's description, or in a view inside it.
void drop_secrets(std::vector<Widget>& widgets, NodeIndex field) {
  const std::string_view secret = std::exchange(widgets[field].text, {});
  widgets[field].secret_length = utf16_length(secret);
  for (Widget& each : std::span(widgets).subspan(field, secret.empty() ? 0 : widgets[field].end - field)) {
    for (std::string_view* const words : {&each.text, &each.description, &each.state}) {
      if (*words == secret || (secret.size() >= min_distinct_secret && contains(*words, secret))) *words = {};
    }
  }
}

pugi::xml_node element_from(pugi::xml_node node) {
  while (!node.empty() && node.type() != pugi::node_element) node = node.next_sibling();
  return node;
}

void add_widgets(Screen& screen, const pugi::xml_node& root, const std::string& subject) {
  std::vector<Widget>& widgets = screen.widgets;
  std::vector<NodeIndex> open;
  for (pugi::xml_node element = root;;) {
    const auto at = static_cast<NodeIndex>(widgets.size());
    if (at >= max_tree_nodes || open.size() >= max_tree_depth / 2) {
      throw Error(Code::limit_exceeded,
                  fmt::format("{} has more than {} views or {} levels", subject, max_tree_nodes, max_tree_depth / 2),
                  "Dump a screen that shows less at once.");
    }
    widgets.push_back(widget_of(element));
    widgets.back().parent = open.empty() ? at : open.back();
    open.push_back(at);
    pugi::xml_node next = element_from(element.first_child());
    for (; next.empty(); element = element.parent()) {
      widgets[open.back()].end = static_cast<NodeIndex>(widgets.size());
      if (widgets[open.back()].is(Trait::password)) drop_secrets(widgets, open.back());
      open.pop_back();
      if (open.empty()) return;
      next = element_from(element.next_sibling());
    }
    element = next;
  }
}

// Android has no window type for dialogs and popups: they are ordinary application windows.
bool floats(const Screen& screen, NodeIndex root) {
  const Rect box = screen[root].box.value_or(Rect());
  const auto widgets = std::span(screen.widgets).subspan(root, screen[root].end - root);
  const auto is_panel = [](const Widget& each) { return each.short_id() == "parentPanel"; };
  // An activity has a view of this id; a popup's list lies almost directly in its window.
  const auto* const first = &*std::ranges::find_if(widgets, [&](const Widget& each) {
    return each.id == "android:id/content" || each.short_class() == "ListView" || &each == &widgets.back();
  });
  const bool is_popup = first->short_class() == "ListView" && first->end == screen[root].end &&
                        first - widgets.data() <= 2 && first->id.empty() && (screen.is_live() || box.y > 0);
  return (box.x > 0 && box.y > 0) || is_popup || std::ranges::any_of(widgets, is_panel);
}

Window::Kind kind_of(const Screen& screen, NodeIndex root, std::string_view type) {
  const std::string_view package = screen[root].package;
  if (type == "2" || type == "TYPE_INPUT_METHOD" || (type.empty() && contains(package, "inputmethod")))
    return Window::Kind::keyboard;
  if (type.empty() ? package == "com.android.systemui" : type != "1" && type != "TYPE_APPLICATION")
    return Window::Kind::system;
  return floats(screen, root) ? Window::Kind::floating : Window::Kind::application;
}

void add_windows(Screen& screen, const pugi::xml_node& hierarchy, const std::string& subject) {
  const pugi::xml_node about = hierarchy.parent();
  for (auto root = element_from(hierarchy.first_child()); !root.empty(); root = element_from(root.next_sibling())) {
    const auto first = static_cast<NodeIndex>(screen.widgets.size());
    add_widgets(screen, root, subject);
    screen.windows.push_back({kind_of(screen, first, about.attribute("type").value()), first,
                              about.attribute("id").as_int(), about.attribute("layer").as_int(),
                              about.attribute("title").value(), box_of(about.attribute("bounds").value())});
  }
}

// A dump has no view ids. Position alone would match a wizard's next screen, so the preceding text counts too.
void number_by_place(Screen& screen) {
  std::vector<Hash> places(screen.widgets.size());
  std::vector<Hash> children(screen.widgets.size());
  boost::unordered_flat_set<std::uint32_t> taken;
  taken.reserve(screen.widgets.size());
  Hash words = 0;
  for (NodeIndex at = 0; at < screen.widgets.size(); ++at) {
    Widget& widget = screen.widgets[at];
    places[at] = mix(mix(places[widget.parent], ++children[widget.parent]), hash_of(widget.id));
    const bool is_control = widget.is(Trait::clickable) || widget.is(Trait::checkable);
    auto number = static_cast<std::uint32_t>(mix(places[at], is_control ? words : 0));
    while ((number & max_number) == 0 || !taken.insert(number & max_number).second) ++number;
    widget.number = number & max_number;
    if (screen.is_root(at)) words = 0;
    if (!is_control && !widget.text.empty()) words = hash_of(widget.text);
  }
}

}  // namespace

bool is_meant_as_dump(std::string_view text, std::string_view path) {
  const std::size_t start = start_of_dump(text);
  for (std::size_t at = text.find('{'); at < start; at = text.find('{', at + 1)) {
    const std::size_t next = text.find_first_not_of(" \t\r\n", at + 1);
    if (next != none && text[next] == '"') return false;
  }
  const auto is_told = [&](const Failure& failure) { return !failure.cause.empty() && contains(text, failure.sign); };
  return start != none || ascii_lower(path).ends_with(".xml") || trim(text).starts_with("<?xml") ||
         std::ranges::any_of(failures, is_told);
}

Screen parse_dump(std::string_view text, const std::string& subject, int connection) {
  const std::size_t start = start_of_dump(text);
  if (start == none) reject_message(text, subject);
  const bool lists_windows = text.substr(start).starts_with("<displays");
  const std::string_view closing = lists_windows ? "</displays>" : "</hierarchy>";
  const std::size_t opened = text.find('>', start);
  if (opened != none && text[opened - 1] == '/') reject(subject, "shows no views");
  const std::size_t end = text.find(closing, start);
  if (end == none) reject(subject, fmt::format("is cut off: it ends before {}", closing));

  Screen screen{
      {}, {}, std::make_unique<std::string>(repaired(text.substr(start, end + closing.size() - start))), connection};
  pugi::xml_document document;
  const pugi::xml_parse_result result =
      document.load_buffer_inplace(screen.text->data(), screen.text->size(), pugi::parse_default, pugi::encoding_utf8);
  if (result.status != pugi::status_ok)
    reject(subject, fmt::format("is broken or cut off near character {} of its XML: {}", result.offset,
                                ascii_lower(result.description())));
  add_windows(screen, document.child("hierarchy"), subject);
  for (const pugi::xml_node display : document.child("displays").children("display")) {
    for (const pugi::xml_node window : display.children("window"))
      add_windows(screen, window.child("hierarchy"), subject);
  }
  if (screen.windows.empty() && !screen.is_live()) reject(subject, "shows no views");
  std::ranges::stable_sort(screen.windows, {}, [](const Window& each) { return std::pair(each.kind, each.layer); });
  for (std::uint32_t window = 0; window < screen.windows.size(); ++window) {
    const NodeIndex root = screen.windows[window].root;
    for (NodeIndex at = root; at < screen[root].end; ++at) screen.widgets[at].window = window;
  }
  if (!screen.is_live()) number_by_place(screen);
  return screen;
}

}  // namespace handrail::android
