#include "engine/whole_table.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "model/content/row_collector.hpp"

namespace handrail::content {
namespace {

constexpr int far = 100'000'000;
constexpr int least_step = 16;
constexpr int max_steps_back = 500;
// After this many steps, rows that are there at once are taken without waiting for the page to settle.
constexpr int careful_steps = 12;
constexpr Millis late_rows_timeout{300};
constexpr Millis placeholder_timeout{2000};
constexpr Millis reporting_reserve{1500};

class Sweep {
 public:
  Sweep(Session& session, const Element& table, Deadline deadline)
      : session_(session), live_(session.live("cannot be scrolled")), table_(table), deadline_(deadline) {}

  WholeTable run() {
    read();
    const int down = rewind(true);
    const bool is_wide = table_.node().declared.columns > static_cast<int>(width_of(shown_));
    const int across = is_wide ? rewind(false) : 0;
    while (sweep_down() && is_wide && scroll({.vertical = false}).moved > 0) rewind(true);
    for (const auto& [vertical, position] : {std::pair(true, down), {false, across}}) {
      if (vertical || is_wide) rewind(vertical, position);
    }
    return {collector_.rows(), shortfall()};
  }

 private:
  void read() {
    const bool is_web = session_.as<WebPage>() != nullptr;
    const Tree tree =
        live_.capture({.bounds = true, .with_hidden = session_.sees_hidden, .is_prose = is_web}, deadline_);
    const std::optional<NodeIndex> root = tree.find(table_.node().handle);
    if (!root)
      throw Error(Code::stale_ref, table_.mention() + " went as it was being read", "Run `snapshot`, then retry.");
    shown_ = rows_in(tree, *root, {.is_spaced = is_web});
    total_ = tree[*root].declared.rows;
  }

  // Any row but the first and the last, which may be pinned, is in the scroller.
  ScrollPosition scroll(const Scroll& how) {
    for (;; read()) {
      const bool by_row = !shown_.empty() && !table_.node().has(has_native_actions);
      const Handle handle = by_row ? shown_[shown_.size() / 2].handle : table_.node().handle;
      const Outcome outcome = live_.perform({handle}, how, deadline_);
      if (outcome.obstacle && !deadline_.passed()) continue;
      if (!how.is_hasty) live_.settle(deadline_.reserving(reporting_reserve / 2));
      read();
      return outcome.scroll;
    }
  }

  // Scrolls to `position`, and returns where it was.
  int rewind(bool vertical, int position = 0) {
    const bool is_web = session_.as<WebPage>() != nullptr;
    int was = 0;
    for (int step = 0; step < max_steps_back && !deadline_.passed(); ++step) {
      const std::vector<TableRow> before = shown_;
      const ScrollPosition now = scroll({vertical, -1, is_web ? far : 0});
      was += std::max(now.moved, 0);
      if (now.moved == 0 || (now.extent >= 0 ? now.position == 0 : have_same_text(before, shown_))) break;
    }
    if (position > 0) scroll({vertical, 1, position});
    return was;
  }

  void await_rows(Millis limit, const std::function<bool()>& are_there) {
    for (const Deadline wait = deadline_.within(limit); !are_there() && !wait.passed(); read()) {
      live_.settle(wait);
      live_.await_change(wait.within(poll_interval / 2));
    }
  }

  // Returns whether it reached the end.
  bool sweep_down() {
    collector_.begin_pass();
    collector_.add(shown_, 0);
    for (int step = 0;; ++step) {
      is_out_of_time_ = deadline_.left() < reporting_reserve;
      if (is_out_of_time_) return false;
      const std::vector<TableRow> before = shown_;
      const int pixels = session_.as<WebPage>() != nullptr ? collector_.stride() : 0;
      ScrollPosition now = scroll({.pixels = pixels, .is_hasty = step >= careful_steps});
      const auto has_news = [&] { return !have_same_text(before, shown_) && !has_placeholders(shown_); };
      const bool is_complete = total_ > 0 && collector_.data_rows() >= static_cast<std::size_t>(total_);
      if (now.moved != 0 || !is_complete) await_rows(late_rows_timeout, has_news);
      await_rows(placeholder_timeout, [&] { return !has_placeholders(shown_); });
      for (int back = now.moved / 2; pixels != 0 && back >= least_step && !collector_.is_continued_by(shown_);
           back /= 2)
        now.moved -= scroll({true, -1, back}).moved;
      may_have_skipped_ = may_have_skipped_ || (pixels != 0 && !collector_.is_continued_by(shown_));
      const bool has_grown = collector_.add(shown_, now.moved);
      if (!has_grown && now.moved <= 0) return true;
    }
  }

  std::string shortfall() const {
    const std::size_t count = collector_.data_rows();
    const std::string part = total_ > 0 ? fmt::format("{} of {} rows", count, total_) : count_of(count, "row");
    if (is_out_of_time_) return fmt::format("partial: time ran out after {}; allow more with --timeout", part);
    if (count < static_cast<std::size_t>(total_))
      return fmt::format("partial: scrolling shows {}; it may have pages", part);
    if (may_have_skipped_) return "partial: its rows changed as it scrolled, so some may be missing";
    return collector_.has_gaps() ? "partial: scrolling never showed some of its rows" : "";
  }

  Session& session_;
  LiveBackend& live_;
  const Element& table_;
  Deadline deadline_;
  std::vector<TableRow> shown_;
  RowCollector collector_;
  int total_ = 0;
  bool is_out_of_time_ = false;
  bool may_have_skipped_ = false;
};

}  // namespace

WholeTable read_whole(Session& session, const Element& table, Deadline deadline) {
  return Sweep(session, table, deadline).run();
}

}  // namespace handrail::content
