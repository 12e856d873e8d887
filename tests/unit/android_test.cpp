#include <gmock/gmock.h>
#include <rapidcheck/gtest.h>

#include <set>

#include "backends/android/adb.hpp"
#include "backends/android/capture.hpp"
#include "backends/android/dump.hpp"
#include "backends/android/tasks.hpp"
#include "base/text.hpp"
#include "model/reading.hpp"
#include "trees.hpp"

namespace handrail {
namespace {

struct Sample {
  std::string xml = "<hierarchy>";
  std::vector<std::string> words;
};

// Any nesting of any classes with any traits. Each text is a word of its own.
Sample random_dump(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto pick = [&](std::string_view words) {
    const auto all = split(words, ' ');
    return std::string(all[random() % all.size()]);
  };
  Sample sample;
  const std::size_t size = 1 + random() % 60;
  int depth = 0;
  for (std::size_t at = 1; at <= size; ++at) {
    sample.xml += "<node handle='" + std::to_string(at) + "' class='android." +
                  pick(
                      "View View ViewGroup TextView TextView Button EditText Switch CheckBox Spinner ListView SeekBar "
                      "ScrollView WebView ImageView TabWidget Toolbar RadioButton ProgressBar") +
                  "'";
    for (const std::string_view trait : split("clickable focusable scrollable checkable selected heading", ' '))
      sample.xml += random() % 5 == 0 ? " " + std::string(trait) + "='true'" : "";
    for (const std::string name : {"text", "content-desc"}) {
      if (random() % 3 == 0)
        sample.xml += " " + name + "='" + sample.words.emplace_back("w" + std::to_string(at) + name) + "'";
    }
    if (random() % 6 == 0)
      sample.xml += " read-" + pick("before after") + "='" + std::to_string(1 + random() % size) + "'";
    const std::string top = std::to_string(random() % 500);
    sample.xml += " bounds='[0,";
    sample.xml += top + "][90,600]'>";
    for (++depth; depth > 1 && random() % 3 != 0; --depth) sample.xml += "</node>";
  }
  for (; depth > 0; --depth) sample.xml += "</node>";
  sample.xml += "</hierarchy>";
  return sample;
}

Tree tree_of_dump(std::string_view xml, int connection = 0) {
  android::Capture capture;
  capture.screen = android::parse_dump(xml, "It", connection);
  return capture.shape({});
}

RC_GTEST_PROP(Dumps, LoseNoTextAndShareNoHandle, (std::uint32_t seed, bool is_live)) {
  const Sample sample = random_dump(seed);
  const Tree tree = tree_of_dump(sample.xml, is_live ? 1 : 0);
  const std::string shown = full_text(tree);
  RC_LOG() << shown << "\nof " << sample.xml;
  for (const std::string& word : sample.words) RC_ASSERT(contains(shown, word));
  std::set<std::uint64_t> handles;
  for (NodeIndex at = 0; at < tree.size(); ++at) RC_ASSERT(handles.insert(tree[at].handle.key()).second);
}

RC_GTEST_PROP(Dumps, AreReadOrRefusedWhateverTheDamage, (std::uint32_t seed, const std::string& junk)) {
  std::string xml = random_dump(seed).xml;
  xml.replace(seed % xml.size(), seed % 7, junk);
  try {
    const std::string shown = full_text(tree_of_dump(xml));
    RC_ASSERT(parse_json(quote(shown)).has_value());
  } catch (const Error& error) {
    RC_ASSERT(error.code == Code::file_error && !error.suggestion.empty());
  }
}

RC_GTEST_PROP(Dumps, AreNeverTakenForWholeWhenCutOff, (std::uint32_t seed)) {
  const std::string xml = random_dump(seed).xml;
  RC_ASSERT_THROWS_AS(tree_of_dump(xml.substr(0, seed % xml.size())), Error);
}

constexpr std::string_view task_listing =
    "RootTask id=9 bounds=[700,900][1000,1100] displayId=0 userId=0\r\n configuration={ mWindowingMode=pinned }\r\n"
    "  taskId=9: tv.video/.Play bounds=[700,900][1000,1100] userId=0 visible=true\r\n\r\n"
    "Stack id=1 bounds=[0,0][1080,1920] displayId=0 userId=0\n"
    "  taskId=4: org.mail/.Inbox bounds=[0,0][1080,1920] userId=0 visible=true "
    "topActivity=ComponentInfo{os.grant/.Ask}\n"
    "  taskId=7: org.maps/.Main bounds=[0,0][1080,1920] userId=0 visible=true "
    "topActivity=ComponentInfo{os.grant/.Ask}\n"
    "RootTask id=3 bounds=[0,0][1080,1920] displayId=0 userId=0\n  taskId=3: unknown userId=0 visible=false\n";

TEST(Tasks, ComeFromTheFrontAndOnlyTheTopOfAGroupShows) {
  const std::vector<android::Task> tasks = android::parse_tasks(task_listing);
  ASSERT_EQ(tasks.size(), 3);
  EXPECT_TRUE(tasks[0].is_pinned && tasks[0].box == Rect(700, 900, 300, 200));
  EXPECT_EQ(std::tie(tasks[1].id, tasks[1].package, tasks[1].top_package), std::tuple("7", "org.maps", "os.grant"));
  EXPECT_TRUE(tasks[1].is_visible && !tasks[1].is_pinned);
  EXPECT_EQ(std::tie(tasks[2].top_package, tasks[2].is_visible), std::tuple("org.mail", false));
}

RC_GTEST_PROP(Tasks, AreReadWhateverTheDamage, (std::uint32_t seed, const std::string& junk)) {
  const std::string damaged = std::string(task_listing).replace(seed % task_listing.size(), seed % 7, junk);
  RC_ASSERT(!android::parse_tasks(damaged).empty());
}

RC_GTEST_PROP(Reading, StopsOnceOnEachControlWhateverTheLinks, (std::uint32_t seed)) {
  const Tree tree = tree_of_dump(random_dump(seed).xml, 1);
  const std::vector<NodeIndex> order = reading_order(tree);
  const std::set<NodeIndex> stops(order.begin(), order.end());
  RC_ASSERT(stops.size() == order.size());
  for (NodeIndex at = 1; at < tree.size(); ++at)
    RC_ASSERT(!is(tree[at].role, control) || stops.contains(at) || tree[at].reader_mode == ReaderMode::silent);
}

std::string heard(const Tree& tree) {
  std::vector<std::string> speech;
  for (const NodeIndex at : reading_order(tree)) speech.push_back(speech_of(tree, at));
  return join(speech, "; ");
}

TEST(Reading, MovesASubtreeBeforeOrAfterAnother) {
  const auto order = [](const std::string& first, const std::string& last) {
    return heard(
        tree_of_dump("<hierarchy><node handle='9'><node handle='1' " + first +
                         "><node handle='5' text='a'/><node handle='6' text='b'/></node><node handle='2' text='c'/>"
                         "<node handle='3' text='d' " +
                         last + "/></node></hierarchy>",
                     1));
  };
  EXPECT_EQ(order("", ""), "a; b; c; d");
  EXPECT_EQ(order("read-after='2'", ""), "c; a; b; d");
  EXPECT_EQ(order("", "read-after='1'"), "a; b; d; c");
  EXPECT_EQ(order("", "read-before='6'"), "a; d; b; c");
  EXPECT_EQ(order("read-after='3'", "read-before='1'"), "c; d; a; b");
  EXPECT_EQ(order("read-before='6'", ""), "a; b; c; d");
}

TEST(Reading, NeedsNothingButTheModel) {
  EXPECT_EQ(
      heard(tree_of("heading Orders\n  text Orders\nparagraph\n  text See\n  link all\n    text all\ntextbox Email")),
      "Orders, heading; See; all, link; Email, edit text");
}

TEST(Adb, QuotesEveryWordThatAShellWouldRead) {
  EXPECT_EQ(android::shell_word("com.example/.Main"), "com.example/.Main");
  EXPECT_EQ(android::shell_word(""), "''");
  EXPECT_EQ(android::shell_word("it's $HOME"), R"('it'\''s $HOME')");
}

}  // namespace
}  // namespace handrail
