#include "model/content/row_collector.hpp"

#include <algorithm>
#include <ranges>

#include "base/text.hpp"

namespace handrail::content {
namespace {

constexpr long long max_headers = 1000;

bool reads_alike(const TableRow& one, const TableRow& other) {
  return std::ranges::equal(one.cells, other.cells, {}, &Cell::text, &Cell::text);
}

bool is_header(const TableRow& row) { return std::ranges::any_of(row.cells, &Cell::is_header); }
int top_of(const TableRow& row) { return row.box.value_or(Rect()).y; }

// A list that makes a node for each row keeps those of the rows that stay, and has only new ones after them.
std::optional<std::size_t> first_new_node(std::span<const TableRow> last, std::span<const TableRow> next) {
  const auto kept = std::ranges::find(next, last.back().handle, &TableRow::handle);
  const auto is_old = [&](const TableRow& row) { return std::ranges::count(last, row.handle, &TableRow::handle) != 0; };
  if (kept == next.end() || kept + 1 == next.end() || !reads_alike(*kept, last.back()) ||
      std::any_of(kept + 1, next.end(), is_old))
    return std::nullopt;
  return static_cast<std::size_t>(kept - next.begin()) + 1;
}

// Where in `next` the rows after the last of `last` begin. Rows may repeat, so their nodes or places decide if they
// can.
std::size_t first_new(std::span<const TableRow> last, std::span<const TableRow> next, int moved) {
  if (last.empty()) return 0;
  if (const auto start = moved != 0 && last.back().handle != Handle() ? first_new_node(last, next) : std::nullopt)
    return *start;
  if (const std::optional<Rect>& box = last.back().box; box && moved >= 0) {
    const auto same = std::ranges::find_if(next, [&](const TableRow& row) {
      return 2 * std::abs(top_of(row) - (box->y - moved)) < std::max(box->height, 1) && reads_alike(row, last.back());
    });
    if (same != next.end()) return static_cast<std::size_t>(same - next.begin()) + 1;
  }
  // Otherwise the overlap in which most rows agree. One at an edge may be cut off, and so differ.
  std::size_t best = 0;
  std::size_t most = 0;
  for (std::size_t end = 1; end <= next.size(); ++end) {
    const std::size_t length = std::min(end, last.size());
    std::size_t agreeing = 0;
    for (std::size_t back = 1; back <= length; ++back)
      agreeing += reads_alike(last[last.size() - back], next[end - back]) ? 1 : 0;
    if (agreeing > most && 2 * agreeing + 1 >= length) std::tie(best, most) = std::pair(end, agreeing);
  }
  return best;
}

}  // namespace

bool RowCollector::add(std::vector<TableRow> view, int moved) {
  const auto has_number = [](const TableRow& row) { return row.number > 0; };
  const auto is_data = [](const TableRow& row) { return !is_header(row); };
  const bool is_numbered = rows_.empty() && std::ranges::any_of(view, has_number) &&
                           std::ranges::all_of(view | std::views::filter(is_data), has_number);
  const bool has_grown = is_numbered ? add_numbered(view) : add_unnumbered(view, moved);
  last_ = std::move(view);
  return has_grown;
}

bool RowCollector::add_numbered(const std::vector<TableRow>& view) {
  bool has_grown = false;
  for (const TableRow& row : view) {
    // Headers that have no number come first.
    const auto [entry, is_new] =
        numbered_.try_emplace(row.number > 0 ? row.number : (&row - view.data()) - max_headers, row);
    std::vector<Cell>& cells = entry->second.cells;
    has_grown = has_grown || is_new;
    if (is_new) continue;
    if (std::ranges::count(row.cells, 0U, &Cell::column) != 0) {
      if (row.cells.size() >= cells.size()) cells = row.cells;
      continue;
    }
    for (const Cell& cell : row.cells) {
      const auto place = std::ranges::lower_bound(cells, cell.column, {}, &Cell::column);
      const bool is_known = place != cells.end() && place->column == cell.column;
      has_grown = has_grown || !is_known;
      if (!is_known) {
        cells.insert(place, cell);
      } else if (!cell.text.empty()) {
        *place = cell;
      }
    }
  }
  return has_grown;
}

bool RowCollector::add_unnumbered(std::vector<TableRow>& view, int moved) {
  if (last_.empty()) {
    if (rows_.empty()) rows_ = view;
    return true;
  }
  const auto stays = [&](const TableRow& was, const TableRow& now) {
    return reads_alike(was, now) &&
           (is_header(now) || (moved > 0 && was.box && was.box == now.box && was.handle == now.handle));
  };
  std::span<const TableRow> was = last_;
  std::span<const TableRow> now = view;
  // A list of identical rows looks as if all of it stayed put.
  for (; was.size() > 1 && now.size() > 1 && stays(was.front(), now.front()) && !reads_alike(now[0], now[1]);
       now = now.subspan(1))
    was = was.subspan(1);
  std::size_t pinned = 0;
  for (; was.size() > 1 && now.size() > 1 && !is_header(now.back()); ++pinned) {
    const bool is_footer = pinned < footers_.size()
                               ? reads_alike(was.back(), now.back())
                               : stays(was.back(), now.back()) && !reads_alike(now.back(), now[now.size() - 2]);
    if (!is_footer) break;
    was = was.first(was.size() - 1);
    now = now.first(now.size() - 1);
  }
  if (pinned > footers_.size()) {
    rows_.resize(rows_.size() - (pinned - footers_.size()));
    footers_.assign(view.end() - static_cast<std::ptrdiff_t>(pinned), view.end());
  }
  const std::size_t start = first_new(was, now, moved);
  if (start > 0 && now[start - 1].cells.size() > rows_.back().cells.size()) rows_.back() = now[start - 1];
  rows_.insert(rows_.end(), now.begin() + static_cast<std::ptrdiff_t>(start), now.end());
  return start < now.size();
}

bool RowCollector::is_continued_by(const std::vector<TableRow>& view) const {
  if (rows_.empty() || last_.size() <= footers_.size()) return true;
  return std::ranges::any_of(
      view, [&](const TableRow& row) { return reads_alike(row, last_[last_.size() - footers_.size() - 1]); });
}

int RowCollector::stride() const {
  // The longest run of rows that follow each other: a grid also keeps its focused row, wherever that is.
  int longest = 0;
  for (std::size_t first = 0, at = 1; at < last_.size(); ++at) {
    const auto& [above, row] = std::tie(last_[at - 1], last_[at]);
    const Rect box = above.box.value_or(Rect());
    const int distance = top_of(row) - box.y;
    if (is_header(above) || distance < 0 || distance > 3 * box.height ||
        (row.number > 0 && row.number != above.number + 1))
      first = at;
    longest = std::max(longest, top_of(row) - top_of(last_[first]));
  }
  // A list may correct its guess of the heights as it goes, and only numbers would show what that has skipped.
  return rows_.empty() ? longest : longest * 2 / 3;
}

std::vector<TableRow> RowCollector::rows() const {
  std::vector<TableRow> all;
  all.reserve(numbered_.size() + rows_.size() + footers_.size());
  for (const auto& [number, row] : numbered_) all.push_back(row);
  for (const auto* part : {&rows_, &footers_}) all.insert(all.end(), part->begin(), part->end());
  return all;
}

std::size_t RowCollector::data_rows() const {
  const auto headers = std::ranges::distance(numbered_ | std::views::values | std::views::take_while(is_header)) +
                       std::ranges::distance(rows_ | std::views::take_while(is_header));
  return numbered_.size() + rows_.size() + footers_.size() - static_cast<std::size_t>(headers);
}

bool RowCollector::has_gaps() const {
  const auto is_gap = [](const auto& one, const auto& next) {
    return !is_header(one.second) && next.first != one.first + 1;
  };
  return std::ranges::adjacent_find(numbered_, is_gap) != numbered_.end();
}

std::size_t width_of(const std::vector<TableRow>& rows) {
  std::size_t width = 0;
  for (const TableRow& row : rows) width = std::max(width, row.cells.size());
  return width;
}

bool have_same_text(const std::vector<TableRow>& one, const std::vector<TableRow>& other) {
  return std::ranges::equal(one, other, [](const TableRow& left, const TableRow& right) {
    return left.number == right.number && reads_alike(left, right);
  });
}

bool has_placeholders(const std::vector<TableRow>& rows) {
  return std::ranges::any_of(rows, [](const TableRow& row) {
    std::string text;
    for (const Cell& cell : row.cells) text += cell.text;
    text = letters_and_digits(comparable(head(text, 40)));
    return !is_header(row) && (text == "loading" || text == "loadingmore" || (row.number > 0 && row.is_busy));
  });
}

}  // namespace handrail::content
