// When a ref holds, and what a locator matches.
#include <fmt/core.h>

#include "fake_session.hpp"

namespace handrail::fake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Refs : public EngineTest {
 protected:
  // Three rows that are reused for other people.
  void open_rows(std::string_view before = "") {
    std::string outline = std::string(before) + "\ngeneric\n";
    for (int row = 0; row < 3; ++row)
      outline += fmt::format("  generic\n    text #who{0}\n    button \"Go\" #go{0}\n", row);
    screen.open(outline);
    show({"Ada", "Bob", "Cy"});
  }

  void show(const std::array<std::string, 3>& people) {
    for (std::size_t row = 0; row < people.size(); ++row) screen[fmt::format("who{}", row)].name = people.at(row);
  }
};

TEST_F(Refs, OfALinkThatIsRecycledForAnotherNameAreNew) {
  screen.open(R"(
    list
      listitem
        link "Bob" #link)");
  const std::string bob = ref("link");
  screen["link"].name = "Eve";
  EXPECT_NE(ref("link"), bob);
  fails(Code::stale_ref, "click " + bob);
}

TEST_F(Refs, TellRowsApartThatDifferOnlyInANumber) {
  open_rows();
  show({"Order 17", "Order 18", "Order 19"});
  const std::string go = ref("go1");
  show({"Order 20", "Order 21", "Order 22"});
  fails(Code::stale_ref, "click " + go);
}

TEST_F(Refs, AmongIdenticalButtonsHoldOnlyAsLongAsTheirOwnNode) {
  screen.open(R"(
    button "Go"
    button "Go" #second)");
  const std::string second = ref("second");
  text("click " + second);
  screen.render("root", R"(button "Go")");
  fails(Code::stale_ref, "click " + second);
  EXPECT_THAT(screen.inputs, ElementsAre("click second"));
}

TEST_F(Refs, AreRefusedUnderAnotherHeadingOrInADialogAboutSomethingElse) {
  screen.open(R"(
    heading "Spare draft" level=1 #title
    button "Delete" #delete
    dialog
      text "Remove Ada?" #ask
      button "Yes" #yes)");
  const std::string erase = ref("delete");
  const std::string yes = ref("yes");
  screen["title"].name = "Signed contract";
  screen["ask"].name = "Remove Bob?";
  fails(Code::stale_ref, "click " + erase);
  fails(Code::stale_ref, "click " + yes);
  EXPECT_THAT(screen.inputs, IsEmpty());
}

TEST_F(Refs, SurviveCountsNewHeadingsAndNewTwinsElsewhere) {
  screen.open(R"x(
    main
      heading "Basket (2)" level=1 #title
      generic #form
        status
          text "Idle" #note
        button "Pay" #pay
    complementary #side)x");
  const std::string pay = ref("pay");
  screen["title"].name = "Basket (3)";
  screen["note"].name = "Ready";
  screen.prepend("form", R"(heading "Problem" level=2)");
  screen.render("side", R"(button "Pay")");
  text("click " + pay);
  EXPECT_THAT(screen.inputs, ElementsAre("click pay"));
}

TEST_F(Refs, FollowARenamingByTheirOwnClickAndNoOther) {
  screen.open(R"(button "Play" #play)");
  Widget& button = screen["play"];
  button.on_click = [&] { button.name = button.name == "Play" ? "Pause" : "Play"; };
  const std::string play = ref("play");
  EXPECT_THAT(text("click " + play), HasSubstr("~ button \"Pause\" [" + play + "]"));
  text("click " + play);
  button.name = "Erase all";
  fails(Code::stale_ref, "click " + play);
}

TEST_F(Refs, TakeTheOnlyRowOfAListForARowThoughAButtonMayChangeTheStatusBesideIt) {
  screen.open(R"(
    heading "Queue" level=1
    generic
      text "Ada" #who
      button "Approve" #approve
    generic
      text "Idle" #state
      button "Run" #run)");
  screen["run"].on_click = [&] { screen["state"].name += " again"; };
  const std::string approve = ref("approve");
  const std::string again = ref("run");
  screen["who"].name = "Bob";
  fails(Code::stale_ref, "click " + approve);
  text("click " + again);
  text("click " + again);
  EXPECT_THAT(screen.inputs, ElementsAre("click run", "click run"));
}

TEST_F(Refs, OfADialogsButtonSurviveFillingItsOnlyField) {
  screen.open(R"(
    dialog "Rename"
      textbox "Name"
      button "Save" #save)");
  const std::string save = ref("save");
  text("fill textbox Taxes");
  text("click " + save);
  EXPECT_THAT(screen.inputs, ElementsAre("fill Name Taxes", "click save"));
}

TEST_F(Refs, OfABlankRowSurviveFillingOneOfItsFields) {
  std::string outline = "table\n";
  for (int row = 0; row < 3; ++row) {
    outline += fmt::format(R"(
      row
        cell
          textbox "Item" #item{0}
        cell
          textbox "Count" #count{0})",
                           row);
  }
  screen.open(outline);
  const std::string item = ref("item1");
  const std::string count = ref("count1");
  text("fill " + item + " Tea");
  text("fill " + count + " 2");
  EXPECT_THAT(screen.inputs, ElementsAre("fill item1 Tea", "fill count1 2"));
}

TEST_F(Refs, BesideAFieldSurviveTypingButNotThoseOfTheRowsThatItFilters) {
  open_rows("generic\n  textbox \"Filter\" #filter\n  button \"Apply\" #apply");
  screen.append("root", R"(button "Apply")");
  screen["filter"].on_text = [&](const std::string& typed) {
    screen["filter"].value = typed;
    show({"Dan", "Eve", "Flo"});
  };
  const std::string apply = ref("apply");
  const std::string ada = ref("go0");
  text("fill textbox x");
  text("click " + apply);
  fails(Code::stale_ref, "click " + ada);
}

TEST_F(Refs, DoNotCrossDocuments) {
  screen.open(R"(button "Delete" #delete)");
  const std::string first = ref("delete");
  screen.open(R"(button "Delete" #delete)");
  EXPECT_NE(ref("delete"), first);
  EXPECT_THAT(fails(Code::stale_ref, "click " + first), HasSubstr("another page"));
}

TEST_F(Refs, ALocatorMustMatchExactlyOneElement) {
  screen.open(R"(
    table
      row
        cell
          text "Bob"
        cell
          button "Go"
      row
        cell
          text "Cy"
        cell
          button "Go" #cy
    link #hi)");
  screen["hi"].name = R"(Say "hi")";
  EXPECT_THAT(fails(Code::ambiguous_target, R"(click 'button "Go"')"), HasSubstr(R"(in "Bob Go")"));
  EXPECT_THAT(fails(Code::element_not_found, R"(click 'button "G"')"), HasSubstr(R"(Nearest: button "Go")"));
  fails(Code::invalid_args, "click '#go'");
  text(R"(click 'row "Cy" >> button "go"')");
  text(R"(click 'link "Say \"hi\""')");
  EXPECT_THAT(screen.inputs, ElementsAre("click cy", "click hi"));
}

}  // namespace
}  // namespace handrail::fake
