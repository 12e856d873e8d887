#include "fake_screen.hpp"

#include <stdexcept>

#include "base/text.hpp"

namespace handrail::fake {
namespace {

std::uint32_t traits_of(Role role) {
  switch (role) {
    case Role::textbox:
    case Role::searchbox:
      return editable;
    case Role::checkbox:
    case Role::radio:
    case Role::switch_control:
      return checkable;
    case Role::option:
    case Role::tab:
      return selectable;
    case Role::alert:
    case Role::status:
      return live;
    default:
      return 0;
  }
}

// Takes one word off the line. Spaces inside quotes are part of it.
std::string_view take_word(std::string_view& line) {
  std::size_t end = 0;
  for (bool is_quoted = false; end < line.size() && (is_quoted || line[end] != ' '); ++end)
    is_quoted = is_quoted != (line[end] == '"');
  const std::string_view word = line.substr(0, end);
  line = trim(line.substr(end));
  return word;
}

Widget widget_of(std::string_view line) {
  const auto unquoted = [](std::string_view word) {
    word.remove_prefix(word.find('"') + 1);
    return std::string(word.substr(0, word.size() - 1));
  };
  const Role role = role_named(take_word(line)).value();
  Widget widget{.role = role, .flags = traits_of(role)};
  while (!line.empty()) {
    const std::string_view word = take_word(line);
    if (word.starts_with('"')) {
      widget.name = unquoted(word);
    } else if (word.starts_with('#')) {
      widget.id = word.substr(1);
    } else if (word.starts_with("value=")) {
      widget.value = unquoted(word);
    } else if (word.starts_with("level=")) {
      widget.level = static_cast<std::uint8_t>(parse_integer(word.substr(word.find('=') + 1)).value());
    } else if (word == "hidden") {
      widget.is_hidden = true;
    } else {
      widget.flags |= state_named(word).value();
    }
  }
  return widget;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as a test's outline.
void add_to_tree(TreeBuilder& builder, const Widget& widget, std::string_view url, bool is_concealed) {
  is_concealed = is_concealed || widget.is_hidden;
  if (is_concealed) {
    builder.add_hidden(widget.handle);
  } else {
    const bool is_masked = (widget.flags & secure) != 0 && !widget.value.empty();
    builder.open({.role = widget.role,
                  .level = widget.level,
                  .flags = widget.flags,
                  .handle = widget.handle,
                  .name = builder.keep(widget.name),
                  .value = is_masked ? secret_mask : builder.keep(widget.value),
                  .url = builder.keep(std::string(url))});
  }
  for (const Widget& child : widget.children) add_to_tree(builder, child, "", is_concealed);
  if (!is_concealed) builder.close();
}

}  // namespace

std::list<Widget> Screen::parse(std::string_view outline) {
  Widget top;
  std::vector<std::pair<std::size_t, Widget*>> open;
  for (const std::string_view line : split(outline, '\n')) {
    const std::size_t indent = line.find_first_not_of(' ');
    if (indent == std::string_view::npos) continue;
    while (!open.empty() && open.back().first >= indent) open.pop_back();
    Widget& added = (open.empty() ? top : *open.back().second).children.emplace_back(widget_of(trim(line)));
    added.handle = {root_.handle.document, ++last_element_};
    open.emplace_back(indent, &added);
  }
  return std::move(top.children);
}

void Screen::open(std::string_view outline) {
  root_ = {.role = Role::document, .name = "Test", .id = "root", .handle = {new_document_number(), ++last_element_}};
  root_.children = parse(outline);
}

std::vector<Widget*> Screen::widgets() {
  std::vector<Widget*> all{&root_};
  for (std::size_t at = 0; at < all.size(); ++at) {
    for (Widget& child : all[at]->children) all.push_back(&child);
  }
  return all;
}

Widget& Screen::operator[](std::string_view id) {
  for (Widget* widget : widgets()) {
    if (widget->id == id) return *widget;
  }
  throw std::invalid_argument("The screen has no #" + std::string(id));
}

Widget* Screen::find(Handle handle) {
  for (Widget* widget : widgets()) {
    if (widget->handle == handle) return widget;
  }
  return nullptr;
}

void Screen::append(std::string_view id, std::string_view outline) {
  std::list<Widget>& children = (*this)[id].children;
  children.splice(children.end(), parse(outline));
}

void Screen::prepend(std::string_view id, std::string_view outline) {
  std::list<Widget>& children = (*this)[id].children;
  children.splice(children.begin(), parse(outline));
}

void Screen::render(std::string_view id, std::string_view outline) { (*this)[id].children = parse(outline); }

void Screen::remove(std::string_view id) {
  const Widget* gone = &(*this)[id];
  for (Widget* widget : widgets()) {
    if (widget->children.remove_if([&](const Widget& child) { return &child == gone; }) != 0) return;
  }
}

Tree Screen::capture() {
  if (unreadable) throw Error(*unreadable);
  TreeBuilder builder;
  add_to_tree(builder, root_, url, false);
  return builder.finish();
}

bool Screen::advance() {
  if (pending_.empty()) return false;
  const std::function<void()> change = std::move(pending_.front());
  pending_.pop_front();
  change();
  return true;
}

}  // namespace handrail::fake
