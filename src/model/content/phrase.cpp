#include "model/content/phrase.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "model/cell_range.hpp"

namespace handrail::content {
namespace {

bool is_alphanumeric(char c) { return is_letter(static_cast<unsigned char>(c)) || is_digit(c); }

// So that text from a screen stays text.
std::string escaped(std::string_view text) {
  std::string out;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    const char next = at + 1 < text.size() ? text[at + 1] : '#';
    const bool is_harmless = (c == '_' && at > 0 && is_alphanumeric(text[at - 1]) && is_alphanumeric(next)) ||
                             (contains("&<", {&c, 1}) && next == ' ');
    if (contains("\\`*_[]<&~", {&c, 1}) && !is_harmless) out += '\\';
    out += c;
  }
  return out;
}

// Empty for an address that would run as code, or that holds a whole file.
std::string destination(std::string_view url, std::string_view page) {
  static constexpr auto schemes =
      std::to_array<std::string_view>({"http:", "https:", "file:", "mailto:", "tel:", "ftp:"});
  if (std::ranges::none_of(schemes, [&](std::string_view scheme) { return url.starts_with(scheme); })) return "";
  page = page.substr(0, page.find('#'));
  if (url.starts_with(page) && url.substr(page.size()).starts_with('#')) url.remove_prefix(page.size());
  std::string out;
  for (const char c : without_controls(url))
    out += contains(" ()<>[]\\`|\n\t", {&c, 1}) ? fmt::format("%{:02X}", static_cast<int>(c)) : std::string(1, c);
  return out;
}

std::string wrapped(const Node& node, const std::string& inner, std::string_view page) {
  if (node.role == Role::strong) return "**" + inner + "**";
  if (node.role == Role::emphasis) return "*" + inner + "*";
  if (node.role == Role::deletion) return "~~" + inner + "~~";
  const std::string address = destination(node.url, page);
  if (node.role == Role::link) return address.empty() ? inner : fmt::format("[{}]({})", inner, address);
  return fmt::format("{0}{1}{2}{1}{0}", fence_for(inner, 1), contains(inner, "`") ? " " : "", inner);
}

class Phrase {
 public:
  Phrase(const Tree& tree, PhraseStyle style) : tree_(tree), style_(style) {}

  std::string of(NodeIndex root) {
    for (NodeIndex at = root; at < tree_[root].end;) {
      close_before(at);
      if (at != root) separate(line_, tree_[at], style_);
      at = add(at) ? at + 1 : tree_[at].end;
    }
    close_before(tree_.size());
    return std::move(line_);
  }

 private:
  bool is_open(Role role) const {
    return std::ranges::any_of(open_, [&](const auto& mark) { return tree_[mark.first].role == role; });
  }

  void say(std::string_view text) {
    std::string plain = without_controls(text);
    std::ranges::replace_if(plain, [](char c) { return c == '\n' || c == '\t'; }, ' ');
    line_ += style_.is_markdown && !is_open(Role::code) ? escaped(plain) : plain;
  }

  // Returns whether its children still need adding.
  bool add(NodeIndex at) {
    const Node& node = tree_[at];
    const bool is_leaf = node.end == at + 1;
    if (node.has(invisible) && is_leaf && !is_open(Role::link)) return false;
    if (node.has(label_text) || node.role == Role::scrollbar) return false;
    if (node.has(checkable) && is(node.role, field)) {
      line_ += node.has(checked) ? "[x] " : "[ ] ";
      // In a native table it takes the name of its row.
      if (!node.has(has_native_actions) || !is(tree_[node.parent].role, table_cell | record)) say(node.name);
      return false;
    }
    if (is_sheet_cell(node)) return say(node.value), false;
    if (is_rich_text(tree_, at, style_)) return true;
    if (is(node.role, field) || (!node.value.empty() && node.role != Role::option)) {
      say(style_.is_markdown && !node.name.empty()
              ? fmt::format("({}: {})", node.name, node.value.empty() ? "empty" : node.value)
              : node.value);
      return false;
    }
    if (node.role == Role::img && !node.name.empty()) {
      say(style_.is_markdown ? fmt::format("(image: {})", node.name) : node.name);
      return false;
    }
    const bool is_mark = node.role == Role::link || node.role == Role::strong || node.role == Role::emphasis ||
                         node.role == Role::code || node.role == Role::deletion;
    if (is_mark && style_.is_markdown && !is_open(node.role) && !is_open(Role::code))
      open_.emplace_back(at, line_.size());
    // A native widget's children repeat its name.
    const bool is_said = is_leaf || (!style_.is_spaced && is(node.role, named_by_content) && !node.name.empty() &&
                                     node.role != Role::treeitem);
    if (is_said) say(node.name);
    return !is_said;
  }

  void close_before(NodeIndex at) {
    for (; !open_.empty() && tree_[open_.back().first].end <= at; open_.pop_back()) {
      const auto [node, start] = open_.back();
      const std::string whole = line_.substr(start);
      line_.resize(start);
      const std::string inner(trim(whole));
      if (whole.starts_with(' ')) line_ += ' ';
      // With this before it, a link would be an image.
      if (line_.ends_with('!') && tree_[node].role == Role::link) line_.insert(line_.size() - 1, 1, '\\');
      if (!inner.empty()) line_ += wrapped(tree_[node], inner, tree_[0].url) + (whole.ends_with(' ') ? " " : "");
    }
  }

  const Tree& tree_;
  PhraseStyle style_;
  std::string line_;
  std::vector<std::pair<NodeIndex, std::size_t>> open_;  // Each with where its text starts.
};

}  // namespace

std::string phrase_of(const Tree& tree, NodeIndex root, PhraseStyle style) { return Phrase(tree, style).of(root); }

bool is_rich_text(const Tree& tree, NodeIndex at, PhraseStyle style) {
  return style.is_spaced && tree[at].role == Role::textbox && tree[at].has(editable) && tree[at].end > at + 1;
}

std::string as_markdown(std::string_view text) { return escaped(collapse_space(without_controls(text))); }

void separate(std::string& line, const Node& next, PhraseStyle style) {
  const bool is_punctuation = !next.name.empty() && contains(".,;:!?)", next.name.substr(0, 1));
  const bool is_widget = is(next.role, control) && (next.role != Role::link || line.ends_with(')'));
  const bool touches = next.has(joins_previous) && !is_widget && (style.is_spaced || is_punctuation);
  if (!touches && !line.empty() && !line.ends_with(' ')) line += ' ';
}

std::string fence_for(std::string_view code, std::size_t least) {
  std::size_t run = 0;
  for (const char c : code) {
    run = c == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  return std::string(least, '`');
}

}  // namespace handrail::content
