#include "model/page_frame.hpp"

#include <algorithm>

#include "model/numbers.hpp"

namespace handrail {
namespace {

constexpr std::uint32_t min_repeated_lines = 3;
constexpr std::size_t min_bare_links = 3;

class FrameFinder {
 public:
  FrameFinder(const Outline& before, const Outline& after, const std::function<bool(const Line&)>& is_known)
      : old_(before),
        new_(after),
        is_known_(is_known),
        has_main_(std::ranges::count(after.items, Role::main, &Item::role) != 0) {}

  std::vector<Repeat> run() {
    add_bare_edge(true);
    add_bare_edge(false);
    for (std::uint32_t at = 1; at < new_.lines.size(); ++at) {
      const auto holds = [&](const Repeat& repeat) { return at >= repeat.first && at < repeat.end; };
      if (!is_frame(at) || std::ranges::any_of(repeats_, holds)) continue;
      for (std::uint32_t was = 1; was < old_.lines.size(); ++was) {
        const auto is_taken = [&](const Repeat& repeat) {
          return was >= repeat.old_first && was < repeat.old_first + repeat.end - repeat.first;
        };
        if (old_.lines[was].end - was == new_.lines[at].end - at && role_of(old_, was) == role_of(new_, at) &&
            std::ranges::none_of(repeats_, is_taken) && add({at, new_.lines[at].end, was}))
          break;
      }
    }
    std::ranges::sort(repeats_, {}, &Repeat::first);
    return std::move(repeats_);
  }

 private:
  static Role role_of(const Outline& outline, std::uint32_t line) {
    return outline.items[outline.lines[line].first].role;
  }

  bool is_frame(std::uint32_t line) const {
    const Role role = role_of(new_, line);
    const bool is_beside_main = has_main_ && new_.lines[line].parent == 0 &&
                                (role == Role::group || role == Role::list || role == Role::region);
    return is_beside_main || role == Role::banner || role == Role::navigation || role == Role::complementary ||
           role == Role::contentinfo || role == Role::search || role == Role::menubar;
  }

  bool is_same(std::uint32_t was, std::uint32_t now) const {
    return key_of(old_, old_.lines[was]) == key_of(new_, new_.lines[now]);
  }

  bool is_alike(std::uint32_t was, std::uint32_t now) const {
    return std::ranges::equal(
        old_.items_of(old_.lines[was]), new_.items_of(new_.lines[now]), [](const Item& one, const Item& other) {
          return one.role == other.role && split_numbers(one.name).wording == split_numbers(other.name).wording;
        });
  }

  bool add(Repeat repeat) {
    const std::uint32_t size = repeat.end - repeat.first;
    std::uint32_t known = 0;
    for (std::uint32_t step = 0; step < size; ++step) {
      const auto [was, now] = std::pair(repeat.old_first + step, repeat.first + step);
      if (old_.lines[was].end - was != new_.lines[now].end - now) return false;
      known += is_known_(old_.lines[was]) ? 1 : 0;
      if (is_same(was, now)) continue;
      if (step == 0 || !is_alike(was, now)) return false;
      repeat.changed.push_back(now);
    }
    if (size < min_repeated_lines || 3 * repeat.changed.size() > size || 2 * known < size) return false;
    repeats_.push_back(std::move(repeat));
    return true;
  }

  // A frame with no landmarks: the run of blocks with which both pages begin, or end. Without a `main` to say that it
  // is no content, it must be mostly links.
  void add_bare_edge(bool is_start) {
    const auto blocks_of = [&](const Outline& outline) {
      std::vector<std::uint32_t> blocks;
      for (std::uint32_t at = 1; at < outline.lines.size(); at = outline.lines[at].end) blocks.push_back(at);
      if (!is_start) std::ranges::reverse(blocks);
      return blocks;
    };
    const auto [were, are] = std::pair(blocks_of(old_), blocks_of(new_));
    std::size_t count = 0;
    for (; count < std::min(were.size(), are.size()); ++count) {
      const std::uint32_t size = new_.lines[are[count]].end - are[count];
      const Role role = role_of(new_, are[count]);
      bool matches = old_.lines[were[count]].end - were[count] == size && !is(role, landmark | dialog_box | field) &&
                     role != Role::table && !is_frame(are[count]);
      for (std::uint32_t step = 0; step < size && matches; ++step)
        matches = is_alike(were[count] + step, are[count] + step);
      if (!matches || !is_same(were[count], are[count])) break;
    }
    if (count == 0 || count == are.size()) return;
    const auto [first, last] = is_start ? std::pair<std::size_t, std::size_t>(0, count - 1)
                                        : std::pair<std::size_t, std::size_t>(count - 1, 0);
    const Repeat repeat{are[first], new_.lines[are[last]].end, were[first]};
    const auto items =
        std::span(new_.items)
            .subspan(new_.lines[repeat.first].first, new_.lines[repeat.end - 1].last - new_.lines[repeat.first].first);
    const auto links = static_cast<std::size_t>(std::ranges::count(items, Role::link, &Item::role));
    const bool overlaps = !repeats_.empty() &&
                          (repeats_.back().end > repeat.first ||
                           repeats_.back().old_first + repeats_.back().end - repeats_.back().first > repeat.old_first);
    if (!overlaps && (has_main_ || (links >= min_bare_links && 2 * links >= repeat.end - repeat.first))) add(repeat);
  }

  const Outline& old_;
  const Outline& new_;
  const std::function<bool(const Line&)>& is_known_;
  bool has_main_;
  std::vector<Repeat> repeats_;
};

}  // namespace

std::vector<Repeat> find_page_frame(const Outline& before, const Outline& after,
                                    const std::function<bool(const Line&)>& is_known) {
  return FrameFinder(before, after, is_known).run();
}

void shorten(Folding& folding, const Outline& outline, std::span<const Repeat> repeats) {
  for (const Repeat& repeat : repeats) {
    const auto first = std::ranges::find(folding, repeat.first, &Entry::line);
    const auto end = std::find_if(first, folding.end(), [&](const Entry& entry) { return entry.line >= repeat.end; });
    // The budget has folded it together with other lines.
    if (first == folding.end() || first->is_fold() || (end - 1)->folded_end > repeat.end) continue;
    first->repeated = repeat.end - repeat.first - static_cast<std::uint32_t>(repeat.changed.size());
    if (outline.lines[repeat.first].end < repeat.end) first->last_repeated = repeat.end - 1;
    Folding changed;
    for (const std::uint32_t line : repeat.changed) changed.push_back({.line = line});
    folding.insert(folding.erase(first + 1, end), changed.begin(), changed.end());
  }
}

}  // namespace handrail
