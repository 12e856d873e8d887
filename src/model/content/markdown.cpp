#include "model/content/markdown.hpp"

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "model/content/table.hpp"

namespace handrail::content {
namespace {

constexpr std::size_t max_nesting = 24;

// Escapes a first character that would start a list, a heading, a quote or a table's rule.
std::string with_plain_start(std::string line) {
  const std::size_t digits = line.find_first_not_of("0123456789");
  if (digits == std::string::npos) return line;
  const bool is_number =
      digits > 0 && contains(".)", line.substr(digits, 1)) && trim(line.substr(digits + 1, 1)).empty();
  if (is_number || contains("#>-+=|!", line.substr(0, 1))) line.insert(is_number ? digits : 0, 1, '\\');
  return line;
}

bool is_phrase(const Tree& tree, NodeIndex at) {
  const Node& node = tree[at];
  if (node.role == Role::treeitem || (node.role == Role::tab && node.has(has_native_actions)))
    return node.end == at + 1;
  return node.end == at + 1 || is(node.role, control) || node.role == Role::strong || node.role == Role::emphasis ||
         node.role == Role::code || node.role == Role::deletion || node.role == Role::img;
}

class Writer {
 public:
  Writer(const Tree& tree, bool is_spaced) : tree_(tree), style_{is_spaced, true} {}

  std::string write(NodeIndex first, NodeIndex end) {
    for (NodeIndex at = first; at < end;) {
      close_before(at);
      if (!tree_[at].has(joins_previous)) end_paragraph();
      at = add(at) ? at + 1 : tree_[at].end;
    }
    close_before(tree_.size());
    end_paragraph();
    return std::move(out_);
  }

 private:
  struct Container {
    NodeIndex end = 0;
    std::string marker;  // For its first line.
    bool is_item = false;
    bool has_begun = false;
  };

  // Returns whether its children still need writing.
  bool add(NodeIndex at) {
    const Node& node = tree_[at];
    const bool is_item = node.role == Role::listitem || node.role == Role::treeitem;
    if ((is_item || node.role == Role::blockquote) && open_.size() < max_nesting) {
      end_paragraph();
      const std::string marker =
          parse_integer(node.position).value_or(-1) >= 0 ? std::string(node.position) + ". " : "- ";
      open_.push_back({node.end, is_item ? marker : "> ", is_item});
    }
    if (node.role == Role::heading) {
      const std::string title = collapse_space(phrase_of(tree_, at, style_));
      if (!title.empty())
        add_block(std::string(std::clamp<std::size_t>(node.level, 1, 6), '#') + " " + replaced(title, " #", " \\#"));
    } else if (node.role == Role::separator) {
      add_block("***");
    } else if (node.role == Role::code && node.native_role == "pre") {
      add_code(at);
    } else if (is_table(node)) {
      add_table(at);
    } else if (node.text_kind == TextKind::code && !node.value.empty()) {
      add_fenced(without_controls(node.value));
    } else if (is_phrase(tree_, at) && !is_rich_text(tree_, at, style_)) {
      separate(line_, node, style_);
      const std::string phrase = phrase_of(tree_, at, style_);
      if (line_.ends_with('!') && phrase.starts_with('[')) line_.insert(line_.size() - 1, 1, '\\');
      line_ += phrase;
    } else {
      if (!style_.is_spaced && (node.role == Role::treeitem || node.role == Role::tab)) line_ += name_of(at);
      return true;
    }
    return false;
  }

  std::string name_of(NodeIndex at) const { return as_markdown(tree_[at].name); }

  void add_code(NodeIndex root) {
    std::string code;
    for (NodeIndex at = root + 1; at < tree_[root].end; ++at) {
      if (tree_[at].end != at + 1) continue;
      if (!tree_[at].has(joins_previous) && !code.empty() && !code.ends_with('\n')) code += '\n';
      code += without_controls(tree_[at].name);
    }
    add_fenced(std::move(code));
  }

  void add_fenced(std::string code) {
    code.erase(code.find_last_not_of(" \n") + 1);
    const std::string fence = fence_for(code, 3);
    if (!code.empty()) add_block(fence + "\n" + code + "\n" + fence);
  }

  void add_table(NodeIndex root) {
    Table table = table_of(tree_, root, style_);
    if (table.rows.empty() && table.headers.empty()) return;
    if (!tree_[root].name.empty()) add_block(with_plain_start(name_of(root)));
    if (table.headers.empty()) table.headers.resize(table.rows.front().size());
    for (std::size_t at = table.headers.size(); at-- > 1;) {
      if (table.headers[at] == table.headers[at - 1]) table.headers[at].clear();
    }
    table.rows.insert(table.rows.begin(), {table.headers, Cells(table.headers.size(), "---")});
    std::vector<std::string> lines;
    for (Cells& cells : table.rows) {
      for (std::string& cell : cells) cell = replaced(cell, "|", "\\|");
      lines.push_back("| " + join(cells, " | ") + " |");
    }
    add_block(join(lines, "\n"));
  }

  void end_paragraph() {
    const std::string text = collapse_space(std::exchange(line_, ""));
    if (!text.empty()) put(with_plain_start(text));
  }

  void add_block(std::string_view text) {
    end_paragraph();
    put(text);
  }

  void put(std::string_view text) {
    const bool starts_item = !open_.empty() && open_.back().is_item && !open_.back().has_begun;
    if (!out_.empty() && !(starts_item && was_in_item_)) {
      std::string quotes;
      for (const Container& each : open_)
        quotes += !each.has_begun ? "" : each.is_item ? std::string(each.marker.size(), ' ') : each.marker;
      out_ += "\n" + quotes.substr(0, quotes.find_last_not_of(' ') + 1);
    }
    for (const std::string_view line : split(text, '\n')) {
      if (!out_.empty()) out_ += '\n';
      for (Container& each : open_)
        out_ +=
            std::exchange(each.has_begun, true) && each.is_item ? std::string(each.marker.size(), ' ') : each.marker;
      out_ += line;
    }
    was_in_item_ = !open_.empty() && open_.back().is_item;
  }

  void close_before(NodeIndex at) {
    for (; !open_.empty() && open_.back().end <= at; open_.pop_back()) end_paragraph();
  }

  const Tree& tree_;
  PhraseStyle style_;
  std::string out_;
  std::string line_;
  std::vector<Container> open_;
  bool was_in_item_ = false;
};

}  // namespace

std::string to_markdown(const Tree& tree, NodeIndex first, NodeIndex end, bool is_spaced) {
  return Writer(tree, is_spaced).write(first, end);
}

}  // namespace handrail::content
