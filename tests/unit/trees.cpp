#include "trees.hpp"

#include <array>

#include "base/text.hpp"

namespace handrail {

Tree tree_of(std::string_view outline, std::uint32_t document) {
  TreeBuilder builder;
  builder.open({.role = Role::document, .handle = {document, 1}});
  std::uint32_t unnumbered = 1'000'000;
  for (std::string_view line : split(trim(outline), '\n')) {
    if (line.empty()) continue;
    const std::size_t depth = line.find_first_not_of(' ') / 2;
    while (builder.depth() > depth + 1) builder.close();
    line = trim(line);
    const auto take_word = [&] {
      const std::string_view word = line.substr(0, line.find(' '));
      line = trim(line.substr(word.size()));
      return word;
    };
    const auto element = line.starts_with('#') ? parse_integer(take_word().substr(1)).value_or(0) : ++unnumbered;
    const Role role = role_named(take_word()).value_or(Role::generic);
    builder.open({.role = role,
                  .handle = {document, static_cast<std::uint32_t>(element)},
                  .name = builder.keep(std::string(line))});
  }
  return builder.finish();
}

Tree random_tree(std::uint32_t seed, std::size_t size) {
  constexpr auto containers = std::to_array({Role::generic, Role::generic, Role::list, Role::listitem, Role::main,
                                             Role::navigation, Role::row, Role::cell, Role::paragraph, Role::dialog});
  constexpr auto leaves =
      std::to_array({Role::text, Role::text, Role::link, Role::button, Role::heading, Role::textbox, Role::img});
  std::mt19937 random(seed);
  TreeBuilder builder;
  builder.open({.role = Role::document, .handle = {1, 1}});
  for (std::uint32_t at = 0; at < size; ++at) {
    while (builder.depth() > 1 && random() % 4 == 0) builder.close();
    Node node{.flags = random() % 2 == 0 ? joins_previous : 0U, .handle = {1, at + 2}};
    const bool is_leaf = random() % 3 != 0;
    node.role = is_leaf ? leaves[random() % leaves.size()] : containers[random() % containers.size()];
    if (is_leaf) node.name = builder.keep("w" + std::to_string(at));
    builder.open(node);
    if (is_leaf) builder.close();
  }
  return builder.finish();
}

std::string full_text(const Tree& tree) {
  const Outline outline = make_outline(tree);
  const Folding folding = fold(outline, {Budget::unlimited, Budget::unlimited}, {});
  const std::string text = render_text(outline, folding, {.of_node = [](NodeIndex) { return Ref{0}; }}, {});
  return text.substr(std::min(text.find('\n'), text.size() - 1) + 1);
}

}  // namespace handrail
