// The action loop: what it waits for, what it sends, and what it takes for success.
#include "fake_session.hpp"

namespace handrail::fake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Actions = EngineTest;

TEST_F(Actions, WaitForADisabledElementAndThenSendOnce) {
  screen.open(R"(button "Pay" #pay disabled)");
  EXPECT_THAT(fails(Code::action_failed, "click button"), HasSubstr("is disabled"));
  EXPECT_THAT(screen.inputs, IsEmpty());
  screen.later([] {});
  screen.later([&] { screen["pay"].flags = 0; });
  text("click button");
  EXPECT_THAT(screen.inputs, ElementsAre("click pay"));
}

TEST_F(Actions, TakeTheTextOfADisabledButtonForDisabled) {
  screen.open(R"(
    button "Order" disabled
      text "Buy now")");
  EXPECT_THAT(fails(Code::action_failed, R"(click 'text "Buy now"')"), HasSubstr("is disabled"));
  text("hover button");
  EXPECT_THAT(screen.inputs, ElementsAre("hover Order"));
}

TEST_F(Actions, NameWhatCoversAnElementAndGoAheadOnceThatIsGone) {
  screen.open(R"(
    button "Pay" #pay
    dialog "Cookies" #banner)");
  screen["pay"].on_aim = [&] { return Obstacle{Obstacle::Kind::covered, "div", screen["banner"].handle}; };
  EXPECT_THAT(fails(Code::action_failed, "click button"), HasSubstr(R"(is covered by dialog "Cookies" [e)"));
  screen.later([&] { screen["pay"].on_aim = nullptr; });
  text("click button");
  EXPECT_THAT(screen.inputs, ElementsAre("click pay"));
}

TEST_F(Actions, DoNotRetryARefusal) {
  screen.open(R"(textbox "Age" #age)");
  int tries = 0;
  screen["age"].on_aim = [&] {
    ++tries;
    return Obstacle{Obstacle::Kind::refused, "it takes a number"};
  };
  EXPECT_THAT(run("fill textbox old").error.value().message, HasSubstr("was left as it is: it takes a number"));
  EXPECT_EQ(tries, 1);
}

TEST_F(Actions, ResolveTheRefAgainAfterAnObstacle) {
  screen.open(R"(
    list
      listitem
        text "Ada" #who
        button "Delete" #first
      listitem
        text "Bob"
        button "Delete")");
  const std::string ada = ref("first");
  screen["first"].on_aim = [&] {
    screen["who"].name = "Cy";
    return Obstacle();
  };
  EXPECT_EQ(run("click " + ada).error.value().code, Code::stale_ref);
  EXPECT_THAT(screen.inputs, IsEmpty());
}

TEST_F(Actions, WaitForALocatorToMatch) {
  screen.open(R"(text "Loading")");
  screen.later([&] { screen.render("root", R"(button "Start")"); });
  text("click button");
  EXPECT_THAT(screen.inputs, ElementsAre("click Start"));
}

TEST_F(Actions, SendNothingForAStateThatHolds) {
  screen.open(R"(
    checkbox "Wrap" checked
    button "More" expanded
    textbox "Name" focused
    tab "General" selected)");
  for (const char* line : {"check checkbox", "expand button", "focus textbox", "select tab"})
    EXPECT_THAT(text(line), HasSubstr("already")) << line;
  EXPECT_THAT(screen.inputs, IsEmpty());
}

TEST_F(Actions, WaitForAStateThatFollowsLate) {
  screen.open(R"(checkbox "Wrap" #wrap)");
  screen["wrap"].on_click = [&] { screen.later([&] { screen["wrap"].flags |= checked; }); };
  EXPECT_EQ(unnumbered(text("check checkbox")), "checked checkbox \"Wrap\" [e]\n~ checkbox \"Wrap\" [checked] [e]");
  EXPECT_THAT(screen.inputs, ElementsAre("click wrap"));
}

TEST_F(Actions, FailWithTheChangesWhenTheStateDoesNotFollow) {
  screen.open(R"(checkbox "Wrap" #wrap)");
  screen["wrap"].on_click = [&] { screen.append("root", R"(text "Sold out")"); };
  const std::string error = fails(Code::action_failed, "check checkbox");
  EXPECT_THAT(error, HasSubstr("took the input but is not checked"));
  EXPECT_THAT(error, HasSubstr(R"(+ text "Sold out")"));
  EXPECT_THAT(screen.inputs, ElementsAre("click wrap"));
}

TEST_F(Actions, TakeAMixedBoxToEitherState) {
  screen.open(R"(checkbox "All" #all mixed)");
  text("uncheck checkbox");
  EXPECT_THAT(screen.inputs, ElementsAre("click all", "click all"));
  EXPECT_EQ(screen["all"].flags & (checked | mixed), 0U);
}

TEST_F(Actions, SayThatAStateIsUnconfirmedWhenItsElementGoes) {
  screen.open(R"(checkbox "Done" #done)");
  screen["done"].on_click = [&] { screen.remove("done"); };
  EXPECT_THAT(text("check checkbox"), HasSubstr("its state is not confirmed"));
}

TEST_F(Actions, DoNotClaimAStateThatCannotBeRead) {
  screen.open(R"(checkbox "Wrap" #wrap)");
  screen["wrap"].on_click = [&] { screen.unreadable = Error(Code::dialog_open, "A dialog is open", "Answer it."); };
  EXPECT_THAT(fails(Code::dialog_open, "check checkbox"), HasSubstr("sent, but its effect is not confirmed"));
}

TEST_F(Actions, RefuseWhatTheElementCannotDo) {
  screen.open(R"(
    button "Save"
    radio "Express" checked
    textbox "Total" readonly)");
  for (const char* line : {"check button", "expand button", "fill button x", "uncheck radio", "drag button button"})
    fails(Code::action_not_supported, line);
  EXPECT_THAT(fails(Code::action_failed, "fill textbox 5"), HasSubstr("is read-only"));
  EXPECT_THAT(screen.inputs, IsEmpty());
}

TEST_F(Actions, FillTellsAReformattedValueFromARejectedOne) {
  screen.open(R"(textbox "Amount" #amount)");
  screen["amount"].on_text = [&](const std::string&) { screen["amount"].value = "1,250.00"; };
  EXPECT_THAT(text("fill textbox 1250"), HasSubstr(R"(the field reformatted it as "1,250.00")"));
  EXPECT_THAT(fails(Code::action_failed, "fill textbox 12.50"), HasSubstr(R"(it holds "1,250.00")"));
}

TEST_F(Actions, FillChecksAPasswordWithoutShowingIt) {
  screen.open(R"(textbox "Password" #word secure)");
  EXPECT_THAT(text("fill textbox hunter2"), testing::Not(HasSubstr("hunter")));
  screen["word"].on_text = [&](const std::string& typed) { screen["word"].value = typed.substr(0, 6); };
  const std::string error = fails(Code::action_failed, "fill textbox hunter22");
  EXPECT_THAT(error, HasSubstr("did not keep the text"));
  EXPECT_THAT(error, testing::Not(HasSubstr("hunter")));
}

TEST_F(Actions, TypeGoesToTheFocusAndMustChangeIt) {
  screen.open(R"(textbox "Name" #name value="Ad")");
  EXPECT_THAT(fails(Code::action_failed, "type a"), HasSubstr("Nothing has the focus"));
  text("focus textbox");
  text("type a");
  EXPECT_EQ(screen["name"].value, "Ada");
  screen["name"].on_text = [](const std::string&) {};
  EXPECT_THAT(fails(Code::action_failed, "type 7"), HasSubstr("took none of the keys"));
}

TEST_F(Actions, SelectLeavesJustTheOptionsAskedFor) {
  screen.open(R"(
    listbox "Toppings" multiselectable
      option "Ham" selected
      option "Olives" selected
      option "Capers")");
  text("select listbox Olives Capers");
  EXPECT_THAT(screen.inputs, ElementsAre("click Ham", "click Capers"));
  EXPECT_THAT(fails(Code::element_not_found, "select listbox Kale"), HasSubstr(R"("Capers")"));
}

}  // namespace
}  // namespace handrail::fake
