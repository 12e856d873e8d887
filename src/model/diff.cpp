#include "model/diff.hpp"

#include <algorithm>
#include <utility>

namespace handrail {
namespace {

constexpr std::uint32_t max_replaced = 3;

using Partners = std::vector<std::uint32_t>;  // For each line, its partner on the other side, or 0.

struct LineKeys {
  Hash text = 0;     // All that the line shows.
  Hash context = 0;  // The same, and for a line with twins the row that it is in.
  Hash handle = 0;
  std::size_t gap = 0;  // The number of unchanged lines before it.
};

std::vector<LineKeys> keys_of(DiffSide side) {
  std::vector<LineKeys> keys(side.outline.lines.size());
  boost::unordered_flat_map<Hash, int> counts;
  for (std::size_t at = 1; at < keys.size(); ++at) {
    const auto items = side.outline.items_of(side.outline.lines[at]);
    for (const Item& item : items) {
      const Node& node = side.outline.node_of(item);
      const Hash states = mix(static_cast<Hash>(item.role), node.flags & all_states & ~focused);
      const Hash words = mix(mix(hash_of(item.name), hash_of(item.value)),
                             hash_of(node.description) + 3 * hash_of(node.hint) + 5 * hash_of(node.note));
      keys[at].text = mix(keys[at].text, mix(states, words));
    }
    keys[at].handle = mix(side.outline.node_of(items.front()).handle.key(), items.front().position.offset);
    ++counts[keys[at].text];
  }
  for (std::size_t at = 1; at < keys.size(); ++at) {
    const NodeIndex node = side.outline.items[side.outline.lines[at].first].position.node;
    keys[at].context = counts[keys[at].text] > 1 ? mix(keys[at].text, side.rows.text_around(node)) : keys[at].text;
  }
  return keys;
}

void number_gaps(std::vector<LineKeys>& keys, const Partners& matches) {
  for (std::size_t at = 1; at < keys.size(); ++at) keys[at].gap = keys[at - 1].gap + (matches[at] != 0 ? 1 : 0);
}

class Differ {
 public:
  Differ(DiffSide before, DiffSide after)
      : before_(before),
        after_(after),
        old_keys_(keys_of(before)),
        new_keys_(keys_of(after)),
        old_matches_(old_keys_.size()),
        new_matches_(new_keys_.size()) {}

  std::vector<Change> run() {
    match_by([](const LineKeys& keys) { return mix(keys.context, keys.handle); });
    match_by([](const LineKeys& keys) { return keys.context; });
    unmatch_moves();
    // A virtual list reuses a row's node at its other end. That is a removal and an addition, not a change.
    number_gaps(old_keys_, old_matches_);
    number_gaps(new_keys_, new_matches_);
    match_by([](const LineKeys& keys) { return mix(keys.handle, keys.gap); });
    unmatch_moves();
    match_replacements();
    return changes();
  }

 private:
  template <typename Key>
  void match_by(Key key_of) {
    boost::unordered_flat_map<Hash, std::vector<std::uint32_t>> waiting;
    for (auto at = static_cast<std::uint32_t>(old_keys_.size()); at-- > 1;) {
      if (old_matches_[at] == 0) waiting[key_of(old_keys_[at])].push_back(at);
    }
    for (std::uint32_t at = 1; at < new_keys_.size(); ++at) {
      const auto found = new_matches_[at] == 0 ? waiting.find(key_of(new_keys_[at])) : waiting.end();
      if (found == waiting.end() || found->second.empty()) continue;
      pair(found->second.back(), at);
      found->second.pop_back();
    }
  }

  void pair(std::uint32_t old_line, std::uint32_t new_line) {
    old_matches_[old_line] = new_line;
    new_matches_[new_line] = old_line;
  }

  // Keeps the longest sequence of pairs that is in order on both sides.
  void unmatch_moves() {
    std::vector<std::uint32_t> tails;
    std::vector<std::uint32_t> predecessor(new_matches_.size());
    for (std::uint32_t at = 1; at < new_matches_.size(); ++at) {
      if (new_matches_[at] == 0) continue;
      const auto place =
          std::ranges::lower_bound(tails, new_matches_[at], {}, [&](auto line) { return new_matches_[line]; });
      predecessor[at] = place == tails.begin() ? 0 : *(place - 1);
      if (place == tails.end()) {
        tails.push_back(at);
      } else {
        *place = at;
      }
    }
    const Partners all = std::exchange(new_matches_, Partners(new_matches_.size()));
    std::ranges::fill(old_matches_, 0);
    for (std::uint32_t at = tails.empty() ? 0 : tails.back(); at != 0; at = predecessor[at]) pair(all[at], at);
  }

  // Where a few lines replaced a few others, similar ones are paired as changes.
  void match_replacements() {
    const auto gap_at = [](const Partners& matches, std::uint32_t at) {
      const auto first = matches.begin() + at;
      return static_cast<std::uint32_t>(std::find_if(first, matches.end(), [](auto line) { return line != 0; }) -
                                        first);
    };
    for (std::uint32_t at = 1; at < new_matches_.size(); ++at) {
      const std::uint32_t added = gap_at(new_matches_, at);
      const std::uint32_t old_line = new_matches_[at - 1] + 1;
      const std::uint32_t removed = added == 0 ? 0 : gap_at(old_matches_, old_line);
      for (std::uint32_t step = 0; std::max(added, removed) <= max_replaced && step < std::min(added, removed);
           ++step) {
        const Item& was = before_.outline.items[before_.outline.lines[old_line + step].first];
        const Item& now = after_.outline.items[after_.outline.lines[at + step].first];
        if (was.role != now.role || (now.wants_ref && was.name != now.name)) break;
        pair(old_line + step, at + step);
      }
      at += added;
    }
  }

  std::vector<Change> changes() const {
    std::vector<Change> found;
    std::uint32_t old_line = 1;
    const auto flush_removals = [&] {
      for (; old_line < old_matches_.size() && old_matches_[old_line] == 0; ++old_line) {
        found.push_back({Change::Kind::removed, old_line});
      }
    };
    for (std::uint32_t at = 1; at < new_matches_.size(); ++at) {
      flush_removals();
      if (new_matches_[at] == 0) {
        found.push_back({Change::Kind::added, at});
      } else {
        const bool is_same = old_keys_[old_line].text == new_keys_[at].text;
        found.push_back({is_same ? Change::Kind::same : Change::Kind::changed, at, old_line++});
      }
    }
    flush_removals();
    return found;
  }

  DiffSide before_;
  DiffSide after_;
  std::vector<LineKeys> old_keys_;
  std::vector<LineKeys> new_keys_;
  Partners old_matches_;
  Partners new_matches_;
};

}  // namespace

std::vector<Change> diff(DiffSide before, DiffSide after) { return Differ(before, after).run(); }

}  // namespace handrail
