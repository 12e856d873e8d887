#include "backends/web/rows.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"

namespace handrail::web {
namespace {

std::string_view take_until(std::string_view& text, char separator) {
  const std::size_t end = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return taken;
}

std::uint32_t unsigned_of(std::string_view text) { return static_cast<std::uint32_t>(parse_integer(text).value_or(0)); }

std::string_view unescaped(std::string_view text, TreeBuilder& builder) {
  if (!contains(text, "\\")) return text;
  std::string plain;
  plain.reserve(text.size());
  for (std::size_t at = 0; at < text.size(); ++at) {
    char c = text[at];
    if (c == '\\' && ++at < text.size()) {
      if (text[at] == 'n') c = '\n';
      if (text[at] == 't') c = '\t';
    }
    plain += c;
  }
  return builder.keep(std::move(plain));
}

Rect rect_of(std::string_view text) {
  // Small enough that sums over nested frames cannot overflow.
  constexpr long long limit = 40'000'000;
  const auto next = [&] {
    return static_cast<int>(std::clamp(parse_integer(take_until(text, ',')).value_or(0), -limit, limit));
  };
  return {next(), next(), next(), next()};
}

std::string_view Node::* text_member(char letter) {
  static constexpr std::string_view letters = "defhinopstuvz";
  static constexpr std::array members{&Node::description, &Node::selection,   &Node::format, &Node::hint,
                                      &Node::identifier,  &Node::position,    &Node::note,   &Node::placeholder,
                                      &Node::spans,       &Node::native_role, &Node::url,    &Node::value,
                                      &Node::size};
  static_assert(letters.size() == members.size());
  const std::size_t at = letters.find(letter);
  return at == std::string_view::npos ? nullptr : members[at];
}

struct Row {
  std::size_t size = 0;  // How many of the rows after it are inside it.
  Node node;
};

Row take_row(std::string_view& table, TreeBuilder& builder) {
  std::string_view fields = take_until(table, '\n');
  Row row{.size = unsigned_of(take_until(fields, '\t')), .node = {}};
  Node& node = row.node;
  node.role = role_named(take_until(fields, '\t')).value_or(Role::generic);
  node.flags = unsigned_of(take_until(fields, '\t'));
  node.handle.element = unsigned_of(take_until(fields, '\t'));
  node.name = unescaped(take_until(fields, '\t'), builder);
  while (!fields.empty()) {
    const char letter = fields.front();
    fields.remove_prefix(1);
    const std::string_view text = unescaped(take_until(fields, '\t'), builder);
    switch (letter) {
      case 'a':
        node.caret = static_cast<int>(unsigned_of(text));
        break;
      case 'b':
        node.bounds = rect_of(text);
        break;
      case 'c':
        node.controls = unsigned_of(text);
        break;
      case 'k':
        node.text_kind = text == "code" ? TextKind::code : TextKind::terminal;
        break;
      case 'l':
        node.level = static_cast<std::uint8_t>(unsigned_of(text));
        break;
      case 'q':
        node.reader_mode = ReaderMode::silent;
        break;
      case 'r':
        node.declared = {rect_of(text).x, rect_of(text).y};
        break;
      default:
        if (const auto member = text_member(letter)) node.*member = text;
    }
  }
  return row;
}

}  // namespace

void read_rows(std::string rows, TreeBuilder& builder, const RowHandlers& handlers) {
  std::string_view table = builder.keep(std::move(rows));
  builder.reserve(static_cast<std::size_t>(std::ranges::count(table, '\n')));
  if (builder.depth() > 0) take_row(table, builder);
  std::vector<std::size_t> ends;
  for (std::size_t at = 0; !table.empty(); ++at) {
    for (; !ends.empty() && ends.back() <= at; ends.pop_back()) builder.close();
    auto [size, node] = take_row(table, builder);
    handlers.complete(node);
    builder.open(node);
    ends.push_back(builder.depth() == 1 ? std::string::npos : at + 1 + size);
    handlers.enter(node);
  }
  for (; !ends.empty(); ends.pop_back()) builder.close();
}

}  // namespace handrail::web
