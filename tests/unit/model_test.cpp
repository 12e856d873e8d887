#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <map>
#include <set>

#include "base/error.hpp"
#include "base/text.hpp"
#include "base/tokens.hpp"
#include "commands/audit/baseline.hpp"
#include "model/diff.hpp"
#include "model/query.hpp"
#include "trees.hpp"

namespace handrail {
namespace {

std::multiset<std::string> names_in(const Tree& tree) {
  std::multiset<std::string> names;
  for (NodeIndex at = 0; at < tree.size(); ++at) {
    if (!tree[at].name.empty()) names.emplace(tree[at].name);
  }
  return names;
}

std::multiset<std::string> quoted_in(std::string_view text) {
  std::multiset<std::string> names;
  const auto parts = split(text, '"');
  for (std::size_t at = 1; at < parts.size(); at += 2) {
    if (!parts[at].empty()) names.emplace(parts[at]);
  }
  return names;
}

std::vector<std::string> changes_between(const Tree& before, const Tree& after) {
  const Outline old_outline = make_outline(before);
  const Outline new_outline = make_outline(after);
  const Rows old_rows(before);
  const Rows new_rows(after);
  std::vector<std::string> lines;
  for (const Change& change : diff({old_outline, old_rows}, {new_outline, new_rows})) {
    if (change.kind == Change::Kind::same) continue;
    const Outline& outline = change.kind == Change::Kind::removed ? old_outline : new_outline;
    const auto number = [&](NodeIndex node) { return (*outline.tree)[node].handle.element % 1000; };
    append_line(lines.emplace_back(1, "+-~>="[static_cast<int>(change.kind)]), outline, outline.lines[change.line],
                {number}, {});
  }
  return lines;
}

TEST(Prune, LiftsChildrenOfWrappersAndDropsEmptyContainers) {
  EXPECT_EQ(full_text(tree_of("main\n  generic\n    paragraph\n      button Save\n  list\n    listitem\n")),
            "- main\n  - button \"Save\"");
}

TEST(Prune, KeepsVisibleTextThatANameLeavesOut) {
  EXPECT_EQ(full_text(tree_of("link Read more\n  text Read\n  text 5 min")), R"(- link "Read more" > text "5 min")");
}

RC_GTEST_PROP(Outline, ShowsEveryNameExactlyOnce, (std::uint32_t seed)) {
  const Tree tree = random_tree(seed, seed % 200);
  RC_ASSERT(quoted_in(full_text(tree)) == names_in(tree));
}

RC_GTEST_PROP(Fold, KeepsTheBudgetAndLosesNoLine, (std::uint32_t seed, bool in_order)) {
  const Tree tree = random_tree(seed, 600);
  const Outline outline = make_outline(tree);
  const Budget budget{
      .tokens = *rc::gen::inRange(400, 3000), .refs = *rc::gen::inRange(30, 200), .in_reading_order = in_order};
  const Folding folding = fold(outline, budget, [&](const Line& line) { return line_cost(outline, line, {}); });
  std::uint32_t next = 1;
  for (const Entry& entry : folding) {
    RC_ASSERT(entry.line == next);
    next = entry.is_fold() ? entry.folded_end : next + 1;
  }
  RC_ASSERT(next == outline.lines.size());
  Ref refs = 0;
  const std::string text = render_text(
      outline, folding, {[&](NodeIndex) { return ++refs; }, [&](TextPosition, TextPosition) { return ++refs; }}, {});
  RC_ASSERT(static_cast<int>(refs) <= budget.refs);
  RC_ASSERT(estimate_tokens(text) <= 1.15 * budget.tokens);
}

RC_GTEST_PROP(Diff, AccountsForEveryLine, (std::uint32_t seed, std::uint32_t other)) {
  const Tree before = random_tree(seed, 60);
  const Tree after = random_tree(other % 2 == 0 ? seed : other, 40 + other % 40);
  RC_ASSERT(changes_between(before, before).empty());
  std::map<char, std::size_t> counts;
  for (const std::string& line : changes_between(before, after)) ++counts[line.front()];
  RC_ASSERT(make_outline(before).lines.size() + counts['+'] - counts['-'] == make_outline(after).lines.size());
}

TEST(Diff, ANewRowAmongEqualButtonsComesWithItsOwnButton) {
  const Tree before = tree_of("generic\n  #2 text Bob\n  #3 button Go\ngeneric\n  #4 text Cy\n  #5 button Go");
  const Tree after = tree_of(
      "generic\n  #12 text Ada\n  #13 button Go\ngeneric\n  #14 text Bob\n  #15 button Go\ngeneric\n  #16 text Cy\n  "
      "#17 button Go");
  EXPECT_THAT(changes_between(before, after), testing::ElementsAre(R"(+text "Ada")", R"(+button "Go" [e13])"));
}

TEST(Diff, ReportsAMove) {
  const Tree before = tree_of("#2 link A\n#3 link B\n#4 link C");
  EXPECT_THAT(changes_between(before, tree_of("#4 link C\n#2 link A\n#3 link B")),
              testing::ElementsAre(R"(>link "C" [e4])"));
}

TEST(Identity, MasksQuantitiesButNotIdentifiers) {
  using audit::mask_quantities;
  EXPECT_NE(mask_quantities("Order 17"), mask_quantities("Order 18"));
  EXPECT_NE(mask_quantities("Ticket #4 open"), mask_quantities("Ticket #5 open"));
  EXPECT_NE(mask_quantities("Step 2 of 5"), mask_quantities("Step 3 of 5"));
  EXPECT_EQ(mask_quantities("Basket (2), total: 4.50"), mask_quantities("Basket (13), total: 19.00"));
  EXPECT_NE(mask_quantities("Due 2031-01-05"), mask_quantities("Due 2031-02-05"));
  EXPECT_NE(mask_quantities("Ada, 10:00"), mask_quantities("Ada, 15:00"));
  EXPECT_EQ(mask_quantities("Up: 10:00:59"), mask_quantities("Up: 11:01:00"));
  EXPECT_EQ(mask_quantities("Seen 3 times"), mask_quantities("Seen 4 times"));
}

TEST(Query, ComparesWithoutCaseOrComposition) {
  const Tree tree = tree_of("button CAFE\xCC\x81\xC2\xA0Straße\nlink other");
  EXPECT_THAT(find_nodes(tree, {.name = "café strasse"}), testing::ElementsAre(1));
  EXPECT_THAT(find_nodes(tree, {.name = "café", .exact = true}), testing::IsEmpty());
}

RC_GTEST_PROP(Locator, ReadsBackAnyNameAsASnapshotQuotesIt, (const std::string& bytes)) {
  const std::string name = collapse_space(bytes);
  RC_ASSERT(parse_locator("row >> button " + quote(name)).steps.back().name == name);
}

TEST(Tree, RefusesMoreDepthThanItsLimit) {
  TreeBuilder builder;
  for (std::size_t depth = 0; depth <= max_tree_depth; ++depth) builder.open({});
  EXPECT_THROW(builder.open({}), Error);
}

}  // namespace
}  // namespace handrail
