#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include "api/address.hpp"
#include "backends/web/rows.hpp"
#include "base/text.hpp"
#include "engine/readback.hpp"
#include "engine/refs.hpp"
#include "frontends/cli/arguments.hpp"
#include "model/cell_range.hpp"

namespace handrail {
namespace {

std::string args_of(const std::string& line) {
  return to_json_text(cli::parse_arguments(cli::split_words(line), {}).request.args);
}

// Short strings of the characters that parsers care about.
std::string tricky() {
  return *rc::gen::container<std::string>(rc::gen::elementOf(std::string("ae5@[]\"'\\ >+-=\t\n,:.u\xC3")));
}

template <typename Parse>
bool succeeds_or_explains(Parse parse) {
  try {
    parse();
    return true;
  } catch (const Error& error) {
    return error.code == Code::invalid_args && !error.suggestion.empty() && !contains(error.message, "\n");
  }
}

RC_GTEST_PROP(Parsers, AcceptOrExplainAnyInput, ()) {
  const std::string text = tricky();
  RC_ASSERT(succeeds_or_explains([&] { parse_locator(text); }));
  RC_ASSERT(succeeds_or_explains([&] { parse_chord(text); }));
  RC_ASSERT(succeeds_or_explains([&] { args_of("scroll " + text); }));
}

RC_GTEST_PROP(Rows, ReadAnyTableToItsEnd, ()) {
  const std::string table = tricky() + "\n";
  TreeBuilder builder;
  web::read_rows(table, builder, {[](Node&) {}, [](const Node&) {}});
  RC_ASSERT(builder.finish().size() == static_cast<std::size_t>(std::ranges::count(table, '\n')));
}

TEST(Rows, ARootWithoutARoleHasRefsLikeAnyOther) {
  TreeBuilder builder;
  web::read_rows("2\tgeneric\t0\t1\t\n0\ttext\t0\t2\tA\n0\tbutton\t0\t3\tB\n", builder,
                 {[](Node&) {}, [](const Node&) {}});
  View view(builder.finish());
  EXPECT_EQ(Refs().assign(view, 2), 1U);
}

RC_GTEST_PROP(Quote, IsOneLineOfJsonWithNoControls, (const std::string& bytes)) {
  const std::string quoted = quote(bytes);
  RC_ASSERT(std::ranges::none_of(quoted, [](unsigned char c) { return c < 0x20 || c == 0x7F; }));
  RC_ASSERT(quote(string_of(parse_json(quoted).value_or(nullptr))) == quoted);
}

RC_GTEST_PROP(Arguments, PassAnyTextThroughUnchanged, ()) {
  const std::string text = tricky();
  RC_ASSERT(cli::parse_arguments({"fill", "e1", "--", text}, {}).request.args.at("text").as_string() == text);
  RC_ASSERT(cli::parse_arguments({"find", "--name", "[" + text + "]"}, {}).request.args.at("name").as_string() ==
            "[" + text + "]");
}

TEST(Arguments, RecogniseOptionalPositionalsByTheirShape) {
  EXPECT_EQ(args_of("scroll down 300"), R"({"direction":"down","pixels":"300"})");
  EXPECT_EQ(args_of("scroll e5 left"), R"({"ref":"e5","direction":"left"})");
  EXPECT_EQ(args_of("type e5"), R"({"text":"e5"})");
  EXPECT_EQ(args_of("type e5 e6"), R"({"ref":"e5","text":"e6"})");
  EXPECT_EQ(args_of("upload a.txt b.txt"), R"({"files":["a.txt","b.txt"]})");
  EXPECT_EQ(args_of("--json fill e1 -5"), R"({"ref":"e1","text":"-5"})");
  EXPECT_EQ(args_of("find --name="), R"({"name":""})");
}

TEST(Json, ReadsHalfSurrogatePairsAndWritesPlainNumbers) {
  EXPECT_EQ(to_json_text(parse_json(R"(["\ud83d","\\ud83d","\ud83d\ude00",1.5,100.0])").value_or(nullptr)),
            R"(["�","\\ud83d","😀",1.5,100])");
}

TEST(Chord, TakesCommonSpellings) {
  EXPECT_EQ(parse_chord("ctrl+A"), (Chord{"a", control_key}));
  EXPECT_EQ(parse_chord("Cmd+Shift++"), (Chord{"+", meta_key | shift_key}));
  EXPECT_EQ(parse_chord("esc"), Chord{"Escape"});
  EXPECT_EQ(parse_chord("A"), Chord{"A"});
  EXPECT_EQ(parse_chord(" "), Chord{" "});
  EXPECT_THROW(parse_chord("Hyper+a"), Error);
}

TEST(Address, TellsHostsFromFiles) {
  EXPECT_EQ(url_for("example.org/a.html", "/"), "https://example.org/a.html");
  EXPECT_EQ(url_for("localhost:3000/a", "/"), "http://localhost:3000/a");
  EXPECT_EQ(url_for("tmp?x=1", "/"), "file:///tmp?x=1");
  EXPECT_THROW(url_for("pages/missing", "/"), Error);
  EXPECT_THROW(url_for(" JavaScript:alert(1)", "/"), Error);
}

TEST(Readback, AcceptsWhatAMaskAddsButNotAnotherMeaning) {
  using Pairs = std::vector<std::pair<const char*, const char*>>;
  for (const auto& [wanted, actual] : Pairs{{"4155550123", "(415) 555-0123"},
                                            {"415-555-0123", "+1 (415) 555 0123"},
                                            {"ab1", "AB-1"},
                                            {"1234.5", "$1,234.50"},
                                            {"1234.5", "1.234,50 €"},
                                            {" tea ", "tea"},
                                            {"4111111111111111", "4111 1111 1111 1111"},
                                            {"1230", "12/30"}}) {
    EXPECT_EQ(compare_readback(wanted, actual), Readback::reformatted) << wanted;
  }
  for (const auto& [wanted, actual] : Pairs{{"TEATIME", "TEAT"},
                                            {"{\n}", "{\n}\n}"},
                                            {"-5", "5"},
                                            {"1.5", "15"},
                                            {"1250", "12.50"},
                                            {"3", "13"},
                                            {"a@b.c", "abc"},
                                            {"x", ""},
                                            {"", "old"},
                                            {"5", "-5"}}) {
    EXPECT_EQ(compare_readback(wanted, actual), Readback::rejected) << wanted;
  }
}

RC_GTEST_PROP(CellAddress, ReadsAsItIsWritten, ()) {
  const CellPlace place{*rc::gen::inRange(0, 1'048'576), *rc::gen::inRange(0, 16'384)};
  std::string letters;
  for (int rest = place.column + 1; rest > 0; rest = (rest - 1) / 26)
    letters.insert(0, 1, static_cast<char>('A' + (rest - 1) % 26));
  RC_ASSERT(parse_cell(letters + std::to_string(place.row + 1)) == place);
}

TEST(CellAddress, RefusesWhatIsNone) {
  for (const char* text : {"", "A", "7", "A0", "A1B", "ABCD1", "A999999999", "Ä1"})
    EXPECT_FALSE(parse_cell(text)) << text;
  EXPECT_THROW(parse_cell_range("A:B"), Error);
  EXPECT_THROW(parse_cell_range("A1:XFD1048576"), Error);
}

}  // namespace
}  // namespace handrail
