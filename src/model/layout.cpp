// Decides which items share a line: chains of only children, prose with its links, and a table row's cells.
#include "base/text.hpp"
#include "model/outline.hpp"

namespace handrail {
namespace {

// A line is shown or folded whole, so it must stay a small part of any budget.
constexpr std::size_t max_line_bytes = 900;
constexpr std::size_t max_line_items = 24;
constexpr std::size_t max_chain = 4;
constexpr std::size_t max_record_controls = 4;

class Layout {
 public:
  Layout(const Tree& tree, std::vector<Item>& items, bool one_level)
      : tree_(tree), items_(items), one_level_(one_level) {}

  std::vector<Line> run() {
    std::vector<Line> lines{{.first = 0, .last = 1}};
    std::vector<std::uint32_t> line_of(items_.size(), 0);
    for (std::uint32_t at = 1; at < items_.size();) {
      const std::uint32_t parent = line_of[items_[at].parent];
      const Line line{.first = at, .last = fill_line(at), .parent = parent, .depth = lines[parent].depth + 1};
      for (; at < line.last; ++at) line_of[at] = static_cast<std::uint32_t>(lines.size());
      lines.push_back(line);
    }
    for (auto at = static_cast<std::uint32_t>(lines.size()); at-- > 0;) {
      lines[at].end = std::max(lines[at].end, at + 1);
      lines[lines[at].parent].end = std::max(lines[lines[at].parent].end, lines[at].end);
    }
    return lines;
  }

 private:
  const Node& node(std::uint32_t at) const { return tree_[items_[at].position.node]; }
  bool is_leaf(std::uint32_t at) const { return items_[at].end == at + 1; }
  bool is_text(std::uint32_t at) const { return items_[at].role == Role::text; }
  bool is_plain(std::uint32_t at) const {
    // A native cell has its text as its name.
    const bool is_just_text =
        items_[at].name.empty() || (items_[at].role == Role::cell && is_leaf(at) && items_[at].value.empty());
    return !items_[at].wants_ref && is_just_text && !node(at).has(all_states) && node(at).spans.empty();
  }

  bool fits(std::uint32_t first, std::uint32_t last) const {
    std::size_t bytes = 0;
    std::size_t shown = 0;
    for (std::uint32_t at = first; at < last && bytes <= max_line_bytes; ++at) {
      bytes += items_[at].name.size() + items_[at].value.size() + 4;
      shown += items_[at].wants_ref ? 1 : 0;
    }
    return bytes <= max_line_bytes && shown <= max_line_items;
  }

  bool is_prose(std::uint32_t at) const {
    const Role role = items_[at].role;
    if (role == Role::deletion || role == Role::insertion) return items_[at].end == at + 2 && is_text(at + 1);
    const bool is_inline = role == Role::text || role == Role::link || role == Role::img;
    return is_leaf(at) && is_inline && !node(at).has(delegating) && node(at).size.empty();
  }

  bool is_listed_option(std::uint32_t at) const { return items_[at].role == Role::option && !items_[at].wants_ref; }

  // A list's item or a clickable row that has only texts and a few controls.
  bool is_flat_record(std::uint32_t at) const {
    const std::uint32_t end = items_[at].end;
    const bool is_row =
        items_[at].role == Role::listitem || (node(at).has(clickable) && !is(items_[at].role, control | scope));
    if (at == 0 || end <= at + 2 || !is_row) return false;
    std::size_t texts = 0;
    for (std::uint32_t inner = at + 1; inner < end; ++inner) {
      const Role role = items_[inner].role;
      const bool is_part = role == Role::text || role == Role::img || is(role, control) ||
                           (role == Role::generic && items_[inner].wants_ref);
      if (!is_part || !is_leaf(inner) || items_[inner].position.offset != 0 || contains(items_[inner].name, "\n"))
        return false;
      texts += role == Role::text ? 1 : 0;
    }
    return texts > 0 && end - at - 1 - texts <= max_record_controls && fits(at, end);
  }

  // The end of the siblings that read as one line with `first`.
  std::uint32_t flow_end(std::uint32_t first) const {
    const std::uint32_t limit = items_[items_[first].parent].end;
    if (items_[first].parent == first - 1 && is_flat_record(first - 1)) return limit;
    std::uint32_t last = items_[first].end;
    if (is_listed_option(first) && is_leaf(first)) {
      while (last < limit && last - first < 12 && is_listed_option(last) && is_leaf(last) && fits(first, last + 1))
        ++last;
      return last;
    }
    if (!is_prose(first)) return first;
    // Links with no text between them are a menu, not prose.
    for (std::uint32_t previous = first; last < limit && is_prose(last) && items_[last].joins_previous;) {
      if ((items_[previous].role == Role::link && items_[last].role == Role::link) || !fits(first, items_[last].end))
        break;
      previous = last;
      last = items_[last].end;
    }
    return last;
  }

  void join_flow(std::uint32_t first, std::uint32_t last) {
    for (std::uint32_t at = first; at < last; ++at) {
      items_[at].separator = Separator::space;
      items_[at].bare = is_text(at) && !items_[at].wants_ref && !node(at).has(invisible);
    }
  }

  bool join_row(std::uint32_t row) {
    const std::uint32_t last = items_[row].end;
    if (items_[row].role != Role::row || is_leaf(row) || !fits(row, last)) return false;
    for (std::uint32_t at = row + 1; at < last; ++at) {
      const bool is_cell = items_[at].parent == row;
      if (is_cell ? !is(items_[at].role, table_cell) : !is_leaf(at) && items_[at].end != at + 2) return false;
    }
    join_flow(row + 1, last);
    for (std::uint32_t cell = row + 1; cell < last; cell = items_[cell].end) {
      items_[cell].separator = cell == row + 1 ? Separator::space : Separator::column;
      // One word at the start marks a row of headers.
      const bool is_marked = cell == row + 1 && items_[cell].role == Role::columnheader;
      // In a grid whose cells take clicks, a ref says that.
      items_[cell].ref_follows = !is_marked && items_[cell].wants_ref && items_[cell].name.empty() &&
                                 items_[cell].end == cell + 2 && items_[cell + 1].bare &&
                                 (node(cell).flags & all_states) == clickable && node(cell).spans.empty() &&
                                 node(cell).hint.empty();
      items_[cell].bare = (is_plain(cell) && !is_marked) || items_[cell].ref_follows;
    }
    return true;
  }

  void mark_repeated_name(std::uint32_t at) {
    Item& item = items_[at];
    if (is_leaf(at) || items_[at + 1].name_repeats || item.name.empty() || item.name != items_[at + 1].name) return;
    const bool is_titled = items_[at + 1].role == Role::heading && !is(item.role, control | dialog_box);
    item.name_repeats = is_titled || item.role == Role::heading;
  }

  // Returns the end of the line that starts at `first`.
  std::uint32_t fill_line(std::uint32_t first) {
    if (one_level_) return first + 1;
    std::uint32_t at = first;
    for (std::uint32_t last = flow_end(at);; last = flow_end(++at)) {
      const Separator separator = at == first ? Separator::line : Separator::chain;
      if (last > at) {
        join_flow(at, last);
        // `listitem "Milk"` says all that `listitem > text "Milk"` does.
        if (at == first || !items_[at].bare || !is_plain(at - 1)) {
          items_[at].separator = separator;
          items_[at].bare = false;
        }
        return last;
      }
      items_[at].separator = separator;
      mark_repeated_name(at);
      if (join_row(at)) return items_[at].end;
      if (!continues_chain(first, at)) return at + 1;
    }
  }

  bool continues_chain(std::uint32_t first, std::uint32_t at) const {
    if (is_leaf(at) || at - first + 1 >= max_chain) return false;
    // These keep a line to themselves: they are the outline of the page.
    const Role role = items_[at].role;
    if (is(role, landmark | dialog_box) || role == Role::iframe || role == Role::list) return false;
    const std::uint32_t flow = flow_end(at + 1);
    if (flow > at + 1) return flow == items_[at].end && !is_listed_option(at + 1);
    return items_[at + 1].end == items_[at].end && (is_leaf(at + 1) || !items_[at].wants_ref);
  }

  const Tree& tree_;
  std::vector<Item>& items_;
  bool one_level_;
};

}  // namespace

Hash key_of(const Outline& outline, const Line& line) {
  Hash key = 0;
  for (const Item& item : outline.items_of(line)) {
    const Node& node = outline.node_of(item);
    const std::uint32_t states = node.flags & all_states & ~focused;
    // A search splits a run of text around its match, which changes nothing.
    if (item.role == Role::text && states == 0) {
      for (const char byte : item.name)
        key = byte == ' ' ? key : key * 1099511628211ULL + static_cast<unsigned char>(byte);
      continue;
    }
    const Hash words = mix(mix(hash_of(item.name), hash_of(item.value)),
                           hash_of(node.description) + 3 * hash_of(node.hint) + 5 * hash_of(node.note));
    key = mix(key, mix(mix(static_cast<Hash>(item.role), states), words));
  }
  return key;
}

std::vector<Line> lay_out(const Tree& tree, std::vector<Item>& items, bool one_level_per_line) {
  return Layout(tree, items, one_level_per_line).run();
}

}  // namespace handrail
