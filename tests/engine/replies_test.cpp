// What an action's reply and `snapshot --diff` say has changed.
#include <fmt/core.h>

#include "fake_session.hpp"

namespace handrail::fake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Replies : public EngineTest {
 protected:
  // The reply, after its headline, to a click that has this effect.
  std::string clicking(std::function<void()> effect) {
    screen.open(R"(
      button "Go" #go
      generic #out
        text "Old" #old)");
    screen["go"].on_click = std::move(effect);
    return unnumbered(body(text("click button")));
  }
};

TEST_F(Replies, SaySoWhenNothingChanged) {
  EXPECT_EQ(clicking([] {}), "no change in the tree");
}

TEST_F(Replies, WaitForALastSignOfLifeBeforeSayingThat) {
  EXPECT_EQ(clicking([&] { screen.later([&] { screen["old"].name = "New"; }); }), R"(~ text "New")");
}

TEST_F(Replies, ShowANewPageWhole) {
  EXPECT_EQ(clicking([&] { screen.open(R"(heading "Second" level=1)"); }),
            "page \"Test\" http://app.test/\n- heading \"Second\" [level=1] [e]");
}

TEST_F(Replies, TellAnnouncementsEventsAndWhatIsStillGoingOn) {
  const std::string reply = clicking([&] {
    screen.append("out", "alert\n  text \"Card declined\"");
    screen.events.push_back({"download", "downloaded \"a.csv\""});
    screen.busy = "a request";
  });
  EXPECT_EQ(reply, R"(+ alert "Card declined"
! downloaded "a.csv"
! announced "Card declined"
! still busy: a request)");
}

TEST_F(Replies, TellWhereTheFocusWent) {
  const std::string reply = clicking([&] {
    screen["go"].flags = 0;
    screen.append("out", R"(textbox "Code" focused)");
  });
  EXPECT_THAT(reply, HasSubstr(R"(! focus is on textbox "Code" [e])"));
}

TEST_F(Replies, DoNotFailAClickWhoseResultCannotBeRead) {
  EXPECT_EQ(clicking([&] { screen.unreadable = Error(Code::timeout, "The page is frozen", "Reload."); }),
            "! the result could not be read: The page is frozen");
}

TEST_F(Replies, InJsonHaveTheStateAfterwards) {
  screen.open(R"(checkbox "Wrap" #wrap)");
  const Json reply = data("check checkbox");
  EXPECT_EQ(string_at(reply, "ref_id"), "@" + ref("wrap"));
  EXPECT_EQ(to_json_text(member(member(reply, "post_state"), "states")), R"(["enabled","checked","focused"])");
  EXPECT_EQ(string_at(array_at(reply, "changes").at(0), "change"), "changed");
}

TEST_F(Replies, OfADiffShowJustWhatChangedAndRefsStay) {
  screen.open(R"(
    button "Stay"
    text "Old" #old
    link "Go" #go)");
  const std::string first = body(text("snapshot"));
  EXPECT_EQ(body(text("snapshot")), first);
  EXPECT_EQ(text("snapshot --diff"), "no changes");
  screen["old"].name = "New";
  screen.remove("go");
  screen.prepend("root", R"(button "First")");
  EXPECT_EQ(unnumbered(text("snapshot --diff")), "+ button \"First\" [e]\n~ text \"New\"\n- link \"Go\"");
  EXPECT_THAT(text("snapshot"), HasSubstr(first.substr(0, first.find('\n'))));
}

TEST_F(Replies, OfControlsKeepWhatTellsThemApartAndLeaveTextForTheDiff) {
  screen.open(R"(
    paragraph
      text "Intro" #intro
    text "Date:"
    textbox
    generic
      heading "Pot" level=3
      text "Blue"
      button "Add"
    generic
      heading "Mug" level=3
      button "Add"
    alert
      text "Declined")");
  text("snapshot");
  screen["intro"].name = "News";
  EXPECT_EQ(unnumbered(body(text("snapshot -i"))), R"(- text "Date:"
- textbox [e]
- heading "Pot" [level=3] [e]
- button "Add" [e]
- heading "Mug" [level=3] [e]
- button "Add" [e]
- alert "Declined")");
  EXPECT_EQ(text("snapshot --diff"), R"(~ text "News")");
}

TEST_F(Replies, FoldALargeChangeButNotItsAlert) {
  std::string old_lines = "button \"Go\" #go\ngeneric #out\n";
  std::string results;
  for (int at = 0; at < 900; ++at) {
    old_lines += "text \"Old text\"\n";
    results += fmt::format("link \"Result {}\"\n", at);
  }
  screen.open(old_lines);
  screen["go"].on_click = [&] { screen.render("out", results + "alert\n  text \"Too many\""); };
  const std::string reply = text("click button");
  EXPECT_THAT(reply, HasSubstr(R"(+ alert "Too many")"));
  EXPECT_THAT(reply, testing::Not(HasSubstr("Result 899")));
  const std::size_t fold = reply.find("more [") + 6;
  EXPECT_THAT(text("snapshot --full --root " + reply.substr(fold, reply.find(']', fold) - fold)),
              HasSubstr("Result 899"));
}

}  // namespace
}  // namespace handrail::fake
