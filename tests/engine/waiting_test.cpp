// `wait` and `assert`.
#include "fake_session.hpp"
#include "os/files.hpp"

namespace handrail::fake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Waiting = EngineTest;

TEST_F(Waiting, IsForTextElementsStatesAndAddressesAndForTheirAbsence) {
  screen.open(R"(
    text "Working" #state
    button "Next" #next disabled)");
  const auto waits_for = [&](const std::string& condition, const std::function<void()>& change) {
    fails(Code::timeout, "wait " + condition);
    screen.later([] {});
    screen.later(change);
    text("wait " + condition);
    EXPECT_FALSE(screen.advance()) << condition;
  };
  waits_for("--text done", [&] { screen["state"].name = "Done"; });
  waits_for("--text Done --gone", [&] { screen["state"].is_hidden = true; });
  waits_for("button --state enabled", [&] { screen["next"].flags = 0; });
  waits_for("button --gone", [&] { screen.remove("next"); });
  screen.url = "http://app.test/pay?step=2";
  waits_for("--url '/pay*step=2' --element link", [&] { screen.open(R"(link "There")"); });
  EXPECT_THAT(fails(Code::timeout, "wait --text Never"), HasSubstr("Never"));
  EXPECT_EQ(to_json_text(data("wait 2")), R"({"waited_ms":2})");
}

class Assertions : public EngineTest {
 protected:
  void SetUp() override { screen.open(page); }

  static constexpr std::string_view page = R"(
    main
      text "Total 5"
      textbox "Name" value="Ada"
      checkbox "Wrap"
    text "Outside")";
};

TEST_F(Assertions, WaitAndSayWhatIsThereInstead) {
  screen.later([&] { screen.append("root", R"(text "Late")"); });
  for (const char* holds :
       {"--text late --url app.test", "checkbox --state unchecked", "textbox --value Ada", "button --gone"})
    text(std::string("assert ") + holds);
  EXPECT_THAT(fails(Code::check_failed, "assert main --text Outside"), HasSubstr("it reads \"Total 5"));
  EXPECT_THAT(fails(Code::check_failed, "assert textbox --value Ad"), HasSubstr(R"(value="Ada")"));
  for (const char* untrue : {"checkbox --state checked", R"('checkbox "Misspelt"' --state checked --not)",
                             "--text Total --gone", "--url elsewhere"})
    fails(Code::check_failed, std::string("assert ") + untrue);
}

TEST_F(Assertions, CompareWithASnapshotHoweverItWasSaved) {
  text("assert --snapshot own.txt --update");
  os::write_file(folder() + "/text.txt", text("snapshot --full"));
  screen.open(page);
  text("focus textbox");
  for (const std::string file : {"own.txt", "text.txt"}) text("assert --snapshot " + file);
  text("check checkbox");
  for (const std::string file : {"own.txt", "text.txt"})
    EXPECT_THAT(fails(Code::check_failed, "assert --snapshot " + file), HasSubstr(R"(checkbox "Wrap" [checked])"));
}

}  // namespace
}  // namespace handrail::fake
