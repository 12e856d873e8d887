#include "model/content/table.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::content {
namespace {

constexpr long long max_span = 65'534;

bool is_row(const Node& node) { return is(node.role, record) || node.role == Role::option; }

// The spaces with which a line of code begins. Collapsed white space is never more than one.
std::string indentation_of(const Tree& tree, NodeIndex cell) {
  NodeIndex leaf = cell;
  while (tree[leaf].end > leaf + 1) ++leaf;
  const std::string_view text = tree[leaf].role == Role::text ? tree[leaf].name : "";
  const std::string_view lead = text.substr(0, text.find_first_not_of(" \t"));
  return std::string(lead == " " ? "" : lead);
}

Cell cell_at(const Tree& tree, NodeIndex at, PhraseStyle style) {
  const Node& node = tree[at];
  const std::vector<std::string_view> spans = split(node.spans, 'x');
  const auto span = [&](std::size_t which) {
    return static_cast<std::size_t>(
        std::clamp(spans.size() == 2 ? parse_integer(spans[which]).value_or(1) : 1, 1LL, max_span));
  };
  std::string text = collapse_space(phrase_of(tree, at, style));
  if (text.empty() && node.has(checkable)) text = node.has(checked) ? "[x]" : "[ ]";
  if (!text.empty()) text.insert(style.is_markdown ? text.find_first_not_of('`') : 0, indentation_of(tree, at));
  return {std::move(text), span(0), span(1), node.role == Role::columnheader,
          static_cast<std::size_t>(std::clamp(
              is(node.role, table_cell) || node.role == Role::treeitem ? parse_integer(node.position).value_or(0) : 0,
              0LL, max_span))};
}

// In a list, each text of an item is a cell.
std::vector<Cell> cells_in(const Tree& tree, NodeIndex row, PhraseStyle style) {
  std::vector<Cell> cells;
  const Node& own = tree[row];
  if (own.role == Role::treeitem && !own.name.empty() && own.end > row + 1)
    cells.emplace_back(cell_at(tree, row, style)).text = collapse_space(without_controls(own.name));
  for (NodeIndex at = row + 1; at < own.end;) {
    const Node& node = tree[at];
    const bool is_cell =
        is(node.role, table_cell | field) || (node.end == at + 1 && !trim(node.name).empty() && !node.has(invisible));
    const bool repeats_row = own.role == Role::treeitem && node.name == own.name;
    if (is_cell && !repeats_row) cells.push_back(cell_at(tree, at, style));
    at = is_cell || is_row(node) ? node.end : at + 1;
  }
  if (cells.empty() && !trim(own.name).empty()) cells.push_back(cell_at(tree, row, style));
  return cells;
}

// A list without roles has its rows in the node that has the most children.
std::vector<NodeIndex> roleless_rows(const Tree& tree, NodeIndex root) {
  std::vector<NodeIndex> most;
  for (NodeIndex holder = root; holder < tree[root].end; ++holder) {
    std::vector<NodeIndex> children;
    for (NodeIndex at = holder + 1; at < tree[holder].end; at = tree[at].end) children.push_back(at);
    if (children.size() > most.size()) most = std::move(children);
  }
  return most;
}

using Places = std::vector<std::vector<const Cell*>>;

Places lay_out(const std::vector<TableRow>& rows) {
  Places places(rows.size());
  // A virtual grid may begin at any column.
  std::size_t first = max_span;
  for (const TableRow& row : rows) first = std::min(first, std::max<std::size_t>(row.cells.front().column, 1));
  for (std::size_t row = 0; row < rows.size(); ++row) {
    std::size_t column = 0;
    for (const Cell& cell : rows[row].cells) {
      column = std::max(column, cell.column - std::min(cell.column, first));
      while (column < places[row].size() && places[row][column] != nullptr) ++column;
      if ((column + cell.columns) * rows.size() > max_table_cells)
        throw Error(Code::limit_exceeded, fmt::format("The table has more than {} cells", max_table_cells),
                    "Show fewer of its rows, or read it with `snapshot --root`.");
      for (std::size_t below = row; below < std::min(rows.size(), row + cell.rows); ++below) {
        places[below].resize(std::max(places[below].size(), column + cell.columns));
        std::fill_n(places[below].begin() + static_cast<std::ptrdiff_t>(column), cell.columns, &cell);
      }
    }
  }
  return places;
}

bool is_plain_number(std::string_view text) {
  return text.size() > 1 && is_digit(text[1]) && text.find_first_not_of("0123456789.,%", 1) == std::string_view::npos;
}

std::string csv_field(std::string_view text) {
  const auto is_formula = [](std::string_view cell) {
    cell = trim(cell.substr(std::min(cell.find_first_not_of('"'), cell.size())));
    const bool is_signed = cell.starts_with('+') || cell.starts_with('-');
    // The last four are the full-width forms.
    return (is_signed && cell.size() > 1 && !is_plain_number(cell)) ||
           std::ranges::any_of(std::initializer_list<std::string_view>{"=", "@", "＝", "＠", "＋", "－"},
                               [&](std::string_view sign) { return cell.starts_with(sign); });
  };
  // Some spreadsheets split at semicolons, whatever the quotes say.
  std::vector<std::string> parts;
  for (const std::string_view part : split(text, ';'))
    parts.push_back((is_formula(part) ? "'" : "") + std::string(part));
  const std::string safe = join(parts, ";");
  return safe.find_first_of(",;\"") == std::string::npos ? safe : '"' + replaced(safe, "\"", "\"\"") + '"';
}

}  // namespace

bool is_table(const Node& node) {
  return node.role == Role::table || node.role == Role::grid || node.role == Role::treegrid;
}

std::vector<TableRow> rows_in(const Tree& tree, NodeIndex root, PhraseStyle style) {
  std::vector<TableRow> rows;
  const auto add = [&](NodeIndex at) {
    const Node& node = tree[at];
    const long long number = node.role == Role::row ? parse_integer(node.position).value_or(0) : 0;
    rows.push_back({cells_in(tree, at, style), number, node.handle, node.bounds, node.has(busy)});
  };
  std::vector<Cell> loose_headers;
  for (NodeIndex at = root + 1; at < tree[root].end;) {
    const Node& node = tree[at];
    if (is_row(node) && (!node.has(invisible) || tree[root].has(invisible))) add(at);
    if (node.role == Role::columnheader && rows.empty()) loose_headers.push_back(cell_at(tree, at, style));
    at = is(node.role, table_cell) ? node.end : at + 1;
  }
  if (rows.empty() && !is_table(tree[root])) std::ranges::for_each(roleless_rows(tree, root), add);
  if (!loose_headers.empty()) rows.insert(rows.begin(), {std::move(loose_headers)});
  std::erase_if(rows, [](const TableRow& row) { return row.cells.empty(); });
  return rows;
}

Table table_of(const Tree& tree, NodeIndex root, PhraseStyle style) {
  return table_from(rows_in(tree, root, style), style);
}

Table table_from(const std::vector<TableRow>& rows, PhraseStyle style) {
  Places places = lay_out(rows);
  std::size_t width = 0;
  for (const auto& row : places) width = std::max(width, row.size());
  Table table;
  std::vector<const Cell*> above(width);
  for (auto& row : places) {
    row.resize(width);
    const auto is_header = [](const Cell* cell) { return cell != nullptr && cell->is_header; };
    const auto is_data = [](const Cell* cell) { return cell != nullptr && !cell->is_header && !cell->text.empty(); };
    const bool heads =
        table.rows.empty() && std::ranges::any_of(row, is_header) && std::none_of(row.begin() + 1, row.end(), is_data);
    Cells& cells = heads ? table.headers : table.rows.emplace_back();
    cells.resize(width);
    for (std::size_t column = 0; column < width; ++column) {
      const Cell* cell = row[column];
      if (cell == nullptr || cell->text.empty() || (heads && std::exchange(above[column], cell) == cell)) continue;
      // In Markdown, a spanning cell is written once.
      if (style.is_markdown && !heads && column > 0 && row[column - 1] == cell) continue;
      cells[column] += (cells[column].empty() ? "" : " / ") + cell->text;
    }
  }
  return table;
}

std::string to_csv(const Table& table) {
  std::vector<std::string> lines;
  const auto add = [&](Cells cells) {
    std::ranges::transform(cells, cells.begin(), csv_field);
    lines.push_back(cells == Cells{""} ? "\"\"" : join(cells, ","));
  };
  if (!table.headers.empty()) add(table.headers);
  std::ranges::for_each(table.rows, add);
  return join(lines, "\n");
}

}  // namespace handrail::content
