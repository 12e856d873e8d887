// Commands that run other commands: `batch` and `replay`.
#include <pugixml.hpp>

#include "fake_session.hpp"
#include "os/files.hpp"

namespace handrail::fake {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

class Scripts : public EngineTest {
 protected:
  void SetUp() override {
    screen.open(R"(
      textbox "Name"
      list
        listitem
          button "Delete" #bob
          link "Bob"
        listitem
          button "Delete" #adam
          link "Adam")");
  }

  void write_flow(const std::string& steps) { os::write_file(folder() + "/test.flow", "handrail flow 1\n" + steps); }

  const std::string delete_bob = R"(click 'button "Delete" in "Bob"')";
};

TEST_F(Scripts, ABatchStopsAtTheFirstFailureAndSaysHowFarItGot) {
  const Response response = run(R"(batch 'fill textbox "one two"' 'click e99999' 'fill textbox never')", Format::json);
  EXPECT_EQ(response.error.value().code, Code::element_not_found);
  EXPECT_THAT(response.error.value().message, HasSubstr("Step 2 of 3"));
  EXPECT_EQ(int_at(parse_json(response.reply.data.text).value(), "completed"), 1);
  fails(Code::invalid_args, "batch 'fill textbox early' 'clack e1'");
  EXPECT_THAT(screen.inputs, ElementsAre("fill Name one two"));
}

TEST_F(Scripts, AFailedStepStopsAReplayAndJUnitSaysWhich) {
  const std::string gone = R"(click 'button "Delete" in "Ada <&>"' --timeout 20)";
  write_flow("# A comment\nassert --text Bob\n" + gone + "\n" + delete_bob);
  const Error error = run("replay test.flow --junit out.xml").error.value();
  EXPECT_EQ(error.code, Code::element_not_found);
  EXPECT_THAT(error.message, HasSubstr("Step 2 of 3 failed, at line 4"));
  EXPECT_THAT(screen.inputs, IsEmpty());

  pugi::xml_document report;
  ASSERT_TRUE(report.load_file((folder() + "/out.xml").c_str()));
  EXPECT_STREQ(report.select_node("//testsuite").node().attribute("failures").value(), "1");
  std::vector<std::string> outcomes;
  for (const auto& each : report.select_nodes("//testcase")) outcomes.emplace_back(each.node().first_child().name());
  EXPECT_THAT(outcomes, ElementsAre("", "failure", "skipped"));
  EXPECT_EQ(report.select_node("//failure/..").node().attribute("name").value(), "line 4: " + gone);
}

TEST_F(Scripts, AFlowWithAWrongLineRunsNoStep) {
  for (const auto& [line, complaint] : {std::pair("clik e1", "Did you mean click"),
                                        {"clik e1", "Line 3 "},
                                        {"click e1", "ref e1 means nothing"},
                                        {"click \"open", "not closed"},
                                        {"replay test.flow", "cannot be a step"},
                                        {"handrail flow 2", "newer handrail"}}) {
    write_flow(delete_bob + "\n" + line);
    EXPECT_THAT(fails(Code::file_error, "replay test.flow"), HasSubstr(complaint));
  }
  EXPECT_THAT(screen.inputs, IsEmpty());
}

TEST_F(Scripts, AFlowReadsAsPowerShellSavesIt) {
  std::string utf16 = "\xFF\xFE";
  for (const char c : "PS> type it\r\n\r\nhandrail flow 1\r\n\t" + delete_bob + "  # once\r\n\x1a") utf16 += {c, '\0'};
  os::write_file(folder() + "/saved.flow", utf16);
  text("replay saved.flow");
  EXPECT_THAT(screen.inputs, ElementsAre("click bob"));
}

}  // namespace
}  // namespace handrail::fake
