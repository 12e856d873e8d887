// Which changes around an element change what it means.
#include <fmt/core.h>

#include "base/text.hpp"
#include "fake_session.hpp"

namespace handrail::fake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The element is #it. Unseen, the name or else the value of #other becomes `text`.
struct UnseenChange {
  std::string_view name;
  std::string_view screen;
  std::string_view text;
  bool is_refused = true;
};

constexpr bool harmless = false;

constexpr auto unseen_changes = std::to_array<UnseenChange>({
    {"RecordBelowAToolbar", R"(
      main
        toolbar
          button "Reply"
          button "Delete" #it
        generic
          text "From Ada" #other
          text "Lunch?")",
     "From Bob"},
    {"RecordInAnotherCard", R"(
      main
        heading "Contact" level=1
        generic
          text "Ada" #other
          link "Mail"
        region
          heading "Danger zone" level=2
          text "This cannot be undone."
          button "Delete" #it)",
     "Bob"},
    {"RecordInATableOfProperties", R"(
      main
        table
          row
            cell "Name"
            cell "Ada" #other
        button "Delete" #it)",
     "Bob"},
    {"RecordBesideASidebar", R"(
      main
        text "Invoice 17" #other
      complementary
        button "Void" #it)",
     "Invoice 18"},
    {"Picture", R"(
      heading "Photos" level=1
      img "Beach" #other
      button "Delete" #it)",
     "Passport"},
    {"TotalAboveAForm", R"(
      main
        text "Total: 31.50" #other
        form
          textbox "Name"
          button "Pay" #it)",
     "Total: 899.00"},
    {"AmountInARow", R"(
      list
        listitem
          text "Ada"
          text "$10" #other
          button "Refund" #it
        listitem
          text "Bob"
          text "$20"
          button "Refund")",
     "$900"},
    {"QuestionThatGrows", R"(
      dialog
        text "Delete Ada" #other
        button "Yes" #it)",
     "Delete Ada and 249 others"},
    {"CountInAButton", R"x(button "Delete (2)" #it)x", "Delete (250)"},
    {"TimeThatJumps", R"(
      generic
        text "Meeting at 10:30" #other
        button "Cancel" #it)",
     "Meeting at 15:00"},
    {"AgeThatTellsRowsApart", R"(
      list
        listitem
          text "Backup"
          text "1 minute ago" #other
          button "Restore" #it
        listitem
          text "Backup"
          text "3 minutes ago"
          button "Restore")",
     "2 minutes ago"},
    {"CountElsewhere", R"(
      heading "Members" level=1
      text "3 online" #other
      list
        listitem
          text "Ada"
          button "Call" #it
        listitem
          text "Bob"
          button "Call")",
     "4 online", harmless},
    {"AnotherRow", R"(
      list
        listitem
          text "Ada"
          button "Call" #it
        listitem
          text "Bob" #other
          button "Call")",
     "Cy", harmless},
    {"AnotherLandmark", R"(
      banner
        text "Sunny" #other
      main
        heading "Inbox" level=1
        button "Compose" #it)",
     "Rain", harmless},
    {"Status", R"(
      form
        textbox "Title"
        status
          text "Saving" #other
        button "Publish" #it)",
     "Saved", harmless},
    {"Clock", R"(
      generic
        text "It is 10:30:59" #other
        button "Clock in" #it)",
     "It is 10:31:00", harmless},
});

class RefContexts : public EngineTest {};
class UnseenChanges : public EngineTest, public testing::WithParamInterface<UnseenChange> {};

TEST_P(UnseenChanges, AreRefusedOnceOrDoNotMatter) {
  screen.open(GetParam().screen);
  const std::string shown = ref("it");
  screen[contains(GetParam().screen, "#other") ? "other" : "it"].name = GetParam().text;
  std::string working = shown;
  if (GetParam().is_refused) {
    const std::string refusal = fails(Code::stale_ref, "click " + shown);
    EXPECT_THAT(refusal, HasSubstr(fmt::format("is now \"{}\"", GetParam().text)));
    EXPECT_THAT(screen.inputs, IsEmpty());
    const std::size_t offered = refusal.find("[e", refusal.find("It is now")) + 1;
    working = refusal.substr(offered, refusal.find(']', offered) - offered);
    fails(Code::stale_ref, "click " + shown);
  }
  text("click " + working);
  EXPECT_THAT(screen.inputs, ElementsAre("click it"));
}

INSTANTIATE_TEST_SUITE_P(, UnseenChanges, testing::ValuesIn(unseen_changes),
                         [](const auto& each) { return std::string(each.param.name); });

constexpr std::string_view contact = R"(
  main
    heading "Contact" level=1
    text "Ada" #who
    button "Next" #next
    button "Delete" #delete)";

TEST_F(RefContexts, IncludeWhatAReplyHasShown) {
  screen.open(contact);
  screen["next"].on_click = [&] { screen["who"].name = "Bob"; };
  const std::string erase = ref("delete");
  EXPECT_EQ(body(text("click " + ref("next"))), "~ text \"Bob\"");
  text("click " + erase);
  screen["who"].name = "Cy";
  EXPECT_THAT(text("snapshot"), HasSubstr("[" + erase + "]"));
  text("click " + erase);
  screen["who"].name = "Ada";
  fails(Code::stale_ref, "click " + erase);
}

TEST_F(RefContexts, AreNotRenewedByRepliesThatLeaveTheChangeOut) {
  for (const char* const line :
       {"snapshot -i", "find --name Delete", "click 'button \"Next\"'", "is 'button \"Delete\"' visible"}) {
    screen.open(contact);
    text("snapshot");
    const std::string erase = ref("delete");
    screen["who"].name = "Bob";
    text(line);
    text("get " + erase + " text");
    fails(Code::stale_ref, "click " + erase);
  }
}

TEST_F(RefContexts, OfAnEditorThatWasClosedAreNotThoseOfTheNextRecords) {
  screen.open("button \"Edit 1\" #one\nbutton \"Edit 2\" #two\ngeneric #pane");
  const auto edit = [&](int order) {
    screen.render(
        "pane",
        fmt::format("text \"Draft of Order {}\"\ngeneric\n  text \"Danger zone\"\n  button \"Delete\" #delete", order));
  };
  screen["two"].on_click = [&] { edit(2); };
  edit(1);
  const std::string first = ref("delete");
  EXPECT_THAT(text("click " + ref("two")), testing::Not(HasSubstr("[" + first + "]")));
  text("snapshot");
  fails(Code::stale_ref, "click " + first);
}

TEST_F(RefContexts, OutlastANeighbourThatIsDrawnAnewAsTheCallerTypes) {
  screen.open("heading \"Order\" level=1\ngeneric\n  textbox \"Tag\" #tag\n  generic #end\n    button \"Add\" #add");
  screen["tag"].on_text = [&](const std::string& typed) {
    screen["tag"].value = typed;
    screen.render("end", "button \"Add\" #add");
  };
  const std::string add = ref("add");
  text("fill textbox urgent");
  text("click " + add);
  EXPECT_THAT(screen.inputs, ElementsAre("fill tag urgent", "click add"));
}

TEST_F(RefContexts, IncludeTheSelection) {
  screen.open(R"(
    main
      button "Delete selected" #delete
      list
        listitem
          checkbox "Select" checked
          text "Ada"
        listitem
          checkbox "Select" #bob
          text "Bob")");
  const std::string erase = ref("delete");
  screen["bob"].flags |= checked;
  EXPECT_THAT(fails(Code::stale_ref, "click " + erase), HasSubstr("Bob\" is now chosen"));
}

TEST_F(RefContexts, LeaveOutANumberOnlyOnceItIsSeenToChangeByItself) {
  screen.open(R"(
    dialog
      text "Pay $10 within 60 ticks" #ask
      button "Pay" #pay)");
  const std::string pay = ref("pay");
  screen["ask"].name = "Pay $10 within 59 ticks";
  screen.later([&] { screen["ask"].name = "Pay $10 within 58 ticks"; });
  text("click " + pay);
  screen["ask"].name = "Pay $900 within 57 ticks";
  fails(Code::stale_ref, "click " + pay);
  EXPECT_THAT(screen.inputs, ElementsAre("click pay"));
}

TEST_F(RefContexts, KeepANumberThatAloneTellsRowsApartThoughItNeverRests) {
  screen.open(R"(
    list
      listitem
        text "Order 1" #first
        button "Ship" #ship
      listitem
        text "Order 2" #second
        button "Ship")");
  const auto scroll = [&](int top) {
    screen["first"].name = fmt::format("Order {}", top);
    screen["second"].name = fmt::format("Order {}", top + 1);
  };
  const std::string ship = ref("ship");
  scroll(3);
  screen.later([&] { scroll(5); });
  fails(Code::stale_ref, "click " + ship);
  EXPECT_THAT(screen.inputs, IsEmpty());
}

}  // namespace
}  // namespace handrail::fake
