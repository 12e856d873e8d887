// The promise that a ref never acts on the wrong element, tried against a simple model of a list.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <map>

#include "trees.hpp"

namespace handrail {
namespace {

// A list whose rows have an identity that its nodes do not share.
class List {
 public:
  explicit List(std::mt19937& random) : random_(random), shape_(random() % 5), labels_(random() % 3) {
    for (std::size_t count = 1 + random() % 7; count > 0; --count) insert();
  }

  void change() {
    const auto slots = nodes();
    switch (random_() % 6) {
      case 0:
        std::ranges::shuffle(rows_, random_);
        break;
      case 1:
        insert();
        break;
      case 2:
        if (!rows_.empty()) rows_.erase(rows_.begin() + place(rows_.size()));
        break;
      case 3:
        for (std::size_t count = rows_.empty() ? 0 : 1 + random_() % rows_.size(); count > 0; --count) scroll();
        break;
      case 4:
        for (Row& row : rows_) row.node = new_node();
        return;
      default:
        for (Row& row : rows_) row.price = random_() % 900;
        return;
    }
    // Half the lists are keyed by position: each slot keeps its nodes, whatever row it now shows.
    if (random_() % 2 == 0) return;
    for (std::size_t at = 0; at < rows_.size(); ++at) rows_[at].node = at < slots.size() ? slots[at] : new_node();
  }

  ViewPtr view() const {
    static constexpr auto shapes = std::to_array<std::string_view>({
        "  #{0}1 listitem\n    #{0}2 text {1}\n    #{0}3 text {2}\n    #{0}0 button Open\n",
        "  #{0}1 row\n    cell\n      #{0}0 button Open\n    cell\n      #{0}2 text {1}\n    cell\n      #{0}3 text "
        "{2}\n",
        "  #{0}1 generic\n    #{0}2 heading {1}\n    generic\n      #{0}3 text {2}\n      #{0}0 button Open\n",
        "  #{0}1 generic\n    #{0}2 text {1} {2}\n    #{0}0 button Open\n",
        "  #{0}2 text {1}\n  #{0}3 text {2}\n  #{0}0 button Open\n",
    });
    std::string outline = "heading Inbox\ngeneric\n";
    for (const Row& row : rows_)
      outline +=
          fmt::format(fmt::runtime(shapes[shape_]), row.node, label(row.identity), fmt::format("${}.50", row.price));
    return std::make_shared<View>(tree_of(outline));
  }

  std::optional<int> identity_at(Handle button) const {
    const auto found = std::ranges::find(rows_, button.element / 10, &Row::node);
    return found == rows_.end() ? std::nullopt : std::optional(found->identity);
  }

  bool has(int identity) const { return std::ranges::count(rows_, identity, &Row::identity) != 0; }

 private:
  struct Row {
    int identity;
    std::uint32_t node;
    std::uint64_t price;
  };

  std::string label(int identity) const {
    static constexpr auto people = std::to_array({"Ada", "Bob", "Cy"});
    if (labels_ == 0) return fmt::format("Order {}", identity);
    if (labels_ == 1) return fmt::format("{} #{}", people[identity % 3], identity);
    return fmt::format("{} {:c}{:c}", people[identity % 3], 'A' + identity % 26, 'a' + identity / 26);
  }

  std::vector<std::uint32_t> nodes() const {
    std::vector<std::uint32_t> all;
    std::ranges::transform(rows_, std::back_inserter(all), &Row::node);
    return all;
  }

  std::ptrdiff_t place(std::size_t count) { return static_cast<std::ptrdiff_t>(random_() % count); }
  std::uint32_t new_node() { return ++last_node_; }
  // Prices repeat, so that they single out no row.
  Row new_row() { return {++last_identity_, new_node(), random_() % 2}; }
  void insert() { rows_.insert(rows_.begin() + place(rows_.size() + 1), new_row()); }

  void scroll() {
    rows_.erase(rows_.begin());
    rows_.push_back(new_row());
  }

  std::mt19937& random_;
  std::size_t shape_;
  std::size_t labels_;
  std::vector<Row> rows_;
  int last_identity_ = 0;
  std::uint32_t last_node_ = 0;
};

// Shows every button, as a snapshot would, and returns the row that each ref was shown for.
std::map<Ref, int> show(Refs& refs, const List& list) {
  const ViewPtr view = list.view();
  std::map<Ref, int> shown;
  for (NodeIndex at = 0; at < view->tree.size(); ++at) {
    if (view->tree[at].role == Role::button)
      shown[refs.assign(*view, at)] = list.identity_at(view->tree[at].handle).value_or(0);
  }
  return shown;
}

TEST(Refs, NeverReachTheWrongRowInTenThousandTrials) {
  int present = 0;
  int survived = 0;
  for (std::uint32_t seed = 0; seed < 10'000; ++seed) {
    std::mt19937 random(seed);
    List list(random);
    Refs refs;
    const std::map<Ref, int> shown = show(refs, list);
    const auto [ref, row] = *std::next(shown.begin(), static_cast<std::ptrdiff_t>(random() % shown.size()));
    for (std::size_t changes = 1 + random() % 3; changes > 0; --changes) {
      list.change();
      if (random() % 2 != 0) continue;
      const std::map<Ref, int> again = show(refs, list);
      ASSERT_TRUE(!again.contains(ref) || again.at(ref) == row) << "seed " << seed << "\n"
                                                                << full_text(list.view()->tree);
    }
    const ViewPtr view = list.view();
    const auto found = refs.locate(ref, *view);
    ASSERT_TRUE(!found || list.identity_at(view->tree[found->node].handle) == row) << "seed " << seed << "\n"
                                                                                   << full_text(view->tree);
    present += list.has(row) ? 1 : 0;
    survived += found ? 1 : 0;
  }
  fmt::print("{} of {} refs whose row was still there survived\n", survived, present);
  EXPECT_GT(survived, present * 7 / 10);
}

}  // namespace
}  // namespace handrail
