// Joins the successive views of a list that is being scrolled down, so that each row is there once.
#pragma once

#include <map>

#include "model/content/table.hpp"

namespace handrail::content {

class RowCollector {
 public:
  // Numbered rows may be gone through again, for other columns.
  void begin_pass() { last_.clear(); }
  // `moved` is how far the list has scrolled since the last view, or -1. Returns whether the view had anything new.
  bool add(std::vector<TableRow> view, int moved);

  // False if rows that have no numbers may lie between the last view and this one.
  bool is_continued_by(const std::vector<TableRow>& view) const;
  // How far to scroll so that the next view still overlaps the last. 0 if that is not known.
  int stride() const;
  std::vector<TableRow> rows() const;
  std::size_t data_rows() const;
  bool has_gaps() const;

 private:
  bool add_numbered(const std::vector<TableRow>& view);
  bool add_unnumbered(std::vector<TableRow>& view, int moved);

  std::map<long long, TableRow> numbered_;
  std::vector<TableRow> rows_;
  std::vector<TableRow> footers_;  // Those that stay put under the others.
  std::vector<TableRow> last_;
};

std::size_t width_of(const std::vector<TableRow>& rows);
bool have_same_text(const std::vector<TableRow>& one, const std::vector<TableRow>& other);
// Whether a row stands in for one that is still being loaded.
bool has_placeholders(const std::vector<TableRow>& rows);

}  // namespace handrail::content
