#include "model/numbers.hpp"

#include <gmock/gmock.h>

#include "base/url.hpp"

namespace handrail {
namespace {

TEST(Numbers, AreTakenWholeWithTheirSigns) {
  const Numbered split = split_numbers("Order-17: -1,200.50 in 1:59.");
  EXPECT_EQ(split.wording, "Order-#: # in #.");
  EXPECT_THAT(split.numbers, testing::ElementsAre("17", "-1,200.50", "1:59"));
}

TEST(Numbers, AreCountsOnlyWhereTheyNameAndMeasureNothing) {
  EXPECT_EQ(without_counts("3 online, unread: 4"), without_counts("12 online, unread: 5"));
  EXPECT_EQ(without_counts("1–11 of 11"), without_counts("1–13 of 13"));
  EXPECT_NE(without_counts("Order 3 of 10"), without_counts("Order 4 of 10"));
  EXPECT_NE(without_counts("Order 17"), without_counts("Order 18"));
  EXPECT_NE(without_counts("Total: 4.50"), without_counts("Total: 9.50"));
  EXPECT_NE(without_counts("Due: $4"), without_counts("Due: $9"));
  EXPECT_EQ(without_badge("Inbox (3)"), "Inbox");
  EXPECT_EQ(without_badge("Inbox (old)"), "Inbox (old)");
}

TEST(Numbers, MoveWithTheClockOnlyAsFarAsTimeHasPassed) {
  EXPECT_TRUE(moved_with_clock("Ends in 2:00.", "Ends in 1:57.", 3));
  EXPECT_FALSE(moved_with_clock("Ends in 2:00.", "Ends in 1:00.", 3));
  EXPECT_TRUE(moved_with_clock("Ada, just now", "Ada, a minute ago", 3));
  EXPECT_TRUE(moved_with_clock("59 minutes ago", "1 hour ago", 3));
  EXPECT_FALSE(moved_with_clock("3 minutes ago", "2 minutes ago", 300));
  EXPECT_FALSE(moved_with_clock("Ada, just now", "Bob, a minute ago", 3));
  EXPECT_FALSE(moved_with_clock("Book 2 hours", "Book 3 hours", 3));
}

TEST(UrlSecrets, AreKnownByTheirPlaceOrTheirName) {
  std::vector<std::string_view> values;
  const std::string_view text =
      "at https://dev:p%40ss@example.org:8/a?code=US&access_token=abc&pageToken=2#id_token=xyz and "
      "href=\"/b?x=1&amp;API-Key=k9\" or http://example.org:80/c@d?code=0123456789abcdef";
  for (const UrlSecret& secret : secrets_in_urls(text)) values.push_back(secret.value);
  EXPECT_THAT(values, testing::ElementsAre("p%40ss", "abc", "xyz", "k9", "0123456789abcdef"));
}

}  // namespace
}  // namespace handrail
