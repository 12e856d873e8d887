// Replies are short, and with the last snapshot they still give all that is on the screen.
#include <fmt/core.h>

#include <random>
#include <set>

#include "base/text.hpp"
#include "fake_session.hpp"

namespace handrail::fake {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string rows_of(const std::vector<std::string>& names) {
  std::string outline;
  for (const std::string& name : names)
    outline += fmt::format("listitem\n  text \"{0}\"\n  button \"Delete\" #delete-{0}\n", name);
  return outline;
}

class ShortReplies : public EngineTest {
 protected:
  void show(const std::string& outline) {
    screen.open("button \"Go\" #go\n" + outline);
    first_ = text("snapshot");
  }
  void show_list(const std::vector<std::string>& names) {
    show("list #list");
    screen.render("list", rows_of(names));
    first_ = text("snapshot");
  }
  std::string reply_to(std::function<void()> effect) {
    screen["go"].on_click = std::move(effect);
    return unnumbered(body(text("click 'button \"Go\"'")));
  }
  // The ref that the first snapshot has after `label`.
  std::string ref_after(const std::string& label) const {
    const std::size_t open = first_.find("[e", first_.find(label)) + 1;
    return first_.substr(open, first_.find(']', open) - open);
  }

 private:
  std::string first_;
};

TEST_F(ShortReplies, TellAClosedDialogInOneLine) {
  show("dialog \"Edit\" #edit\n  textbox \"Note\"\n  button \"Save\"\n  button \"Cancel\"");
  EXPECT_EQ(reply_to([&] { screen.remove("edit"); }), R"(- dialog "Edit" (4 lines))");
}

TEST_F(ShortReplies, TellAReplacedViewInOneLineAndItsSuccessorWhole) {
  show(
      "generic #view\n  heading \"Ada\"\n  link \"Mail\"\n  text \"Name\"\n  textbox value=\"Ada\"\n  link \"Call\"\n  "
      "link \"Visit\"");
  const std::string reply = reply_to(
      [&] { screen.render("view", "heading \"New team\"\nlink \"Help\"\ntext \"Name\"\ntextbox\nbutton \"Create\""); });
  EXPECT_EQ(reply, R"(- heading "Ada" … link "Visit" (5 lines)
+ heading "New team" [e]
+ link "Help" [e]
= text "Name"
+ textbox [e]
+ button "Create" [e])");
}

TEST_F(ShortReplies, TellTheResultsThatASearchHasLeft) {
  show_list({"Ada", "Bob", "Cy", "Di", "Ed", "Flo"});
  EXPECT_EQ(reply_to([&] { screen.render("list", rows_of({"Bob", "Ed"})); }),
            R"(- listitem "Ada Delete" … listitem "Flo Delete" (4 lines)
= listitem "Bob" button "Delete" [e]
= listitem "Ed" button "Delete" [e])");
}

TEST_F(ShortReplies, TellTheValueThatWasChosenFromAListThatHasClosed) {
  show("generic #box\n  text \"Low\"\n  text \"Medium\"\n  text \"High\"\nlink \"Help\"");
  EXPECT_THAT(reply_to([&] { screen.render("box", "text \"High\""); }), HasSubstr(R"(= text "High")"));
}

TEST_F(ShortReplies, TellAMoveAndANewOrderAndTheRefsFollow) {
  show_list({"Ada", "Bob", "Cy", "Di", "Ed", "Flo"});
  EXPECT_EQ(reply_to([&] { screen.render("list", rows_of({"Bob", "Cy", "Ada", "Di", "Ed", "Flo"})); }),
            R"(~ listitem "Ada Delete" moved after listitem "Cy Delete")");
  EXPECT_EQ(reply_to([&] { screen.render("list", rows_of({"Flo", "Ed", "Di", "Cy", "Bob", "Ada"})); }),
            R"(~ the order is now "Flo", "Ed", "Di", "Cy", "Bob", "Ada")");
  text("click " + ref_after("Ada"));
  EXPECT_EQ(screen.inputs.back(), "click delete-Ada");
}

TEST_F(ShortReplies, DoNotTurnOneRecordIntoAnother) {
  show_list({"Ada", "Bob", "Cy"});
  EXPECT_EQ(reply_to([&] { screen["list"].children.front().children.front().name = "Zoe"; }),
            "- listitem \"Ada Delete\"\n+ listitem \"Zoe\" button \"Delete\" [e]");
  fails(Code::stale_ref, "click " + ref_after("Ada"));
}

TEST_F(ShortReplies, SayNothingOfWhatWasOnlyDrawnAnew) {
  const auto pane = [](const char* state) {
    return fmt::format("text \"Order 7\"\ntext \"{}\"\nbutton \"Print\" #print\nbutton \"Copy\"", state);
  };
  show("generic #pane");
  screen.render("pane", pane("Open"));
  const std::string print = ref("print");
  text("snapshot");
  EXPECT_EQ(reply_to([&] { screen.render("pane", pane("Paid")); }), R"(~ text "Paid")");
  EXPECT_EQ(body(text("click " + print)), "no change in the tree");
}

constexpr auto frame = "banner\n  link \"Home\" #home\n  link \"Orders\"\n  link \"Help\"\n";

TEST_F(ShortReplies, TellAKnownHeaderInOneLineAndItsRefsWork) {
  show(std::string(frame) + "main\n  heading \"One\"\n  button \"Delete\"");
  const std::string reply = reply_to([&] {
    screen.url = "http://app.test/two";
    screen.open(std::string(frame) + "main\n  heading \"Two\"\n  button \"Delete\"");
  });
  EXPECT_THAT(reply, HasSubstr("\n- banner [e] (4 lines as before)\n- main [e]\n  - heading \"Two\""));
  fails(Code::stale_ref, "click " + ref_after("Delete"));
  text("click " + ref_after("Home"));
  EXPECT_EQ(screen.inputs.back(), "click home");
  EXPECT_THAT(text("snapshot"), HasSubstr("link \"Orders\""));
}

TEST_F(ShortReplies, KeepTheRefsOfAHeaderThroughAPageThatIsLoadedAgain) {
  const auto go_to = [&](const std::string& name) {
    return reply_to([&] {
      screen.url = "http://app.test/" + name;
      screen.open(fmt::format("button \"Go\" #go\n{}main\n  heading \"{}\"\n  link \"A\"\n  link \"B\"", frame, name));
    });
  };
  show(frame);
  go_to("list");
  go_to("question");
  EXPECT_THAT(go_to("list"), HasSubstr("as you last saw it"));
  EXPECT_THAT(go_to("record"), HasSubstr("(4 lines as before)"));
  text("click " + ref_after("Home"));
  EXPECT_EQ(screen.inputs.back(), "click home");
}

TEST_F(ShortReplies, DoNotHandTheRefOfAFieldToOneOfAnotherView) {
  show("generic #view\n  text \"Bob\"\n  textbox \"Name\"\n  textbox \"City\"\n  button \"Save\"\n  button \"Delete\"");
  const std::string reply =
      reply_to([&] { screen.render("view", "searchbox\nlink \"Add\"\ntextbox \"City\"\nlink \"Ada\"\nlink \"Bob\""); });
  EXPECT_THAT(reply, HasSubstr("+ textbox \"City\""));
  fails(Code::stale_ref, "fill " + ref_after("City") + " Lima");
}

TEST_F(ShortReplies, TellOnlyTheChangesOfAPageThatComesBackFromBehindADialog) {
  show("main #main\n  text \"Unsaved\" #state\n  link \"A\"\n  link \"B\"\n  link \"C\"");
  EXPECT_THAT(reply_to([&] {
                screen["main"].is_hidden = screen["go"].is_hidden = true;
                screen.append("root", "dialog \"Sure?\" #ask\n  button \"Yes\" #yes");
              }),
              Not(HasSubstr("link")));
  screen["yes"].on_click = [&] {
    screen["main"].is_hidden = screen["go"].is_hidden = false;
    screen["state"].name = "Saved";
    screen["ask"].is_hidden = true;
  };
  EXPECT_EQ(body(text("click button")),
            "- dialog \"Sure?\" (2 lines)\n= the page is back as you last saw it, but for:\n~ text \"Saved\"");
}

TEST_F(ShortReplies, TellApartWhatHadChangedBeforeTheAction) {
  show("generic #out");
  screen.append("out", "text \"Late news\"");
  EXPECT_EQ(reply_to([] {}), "no change in the tree\nbefore that, since your last reply:\n+ text \"Late news\"");
}

TEST_F(ShortReplies, OfAQuietBatchHaveOneDiffAndWhatWasAskedFor) {
  show("textbox \"Name\"\ncheckbox \"Wrap\"");
  EXPECT_EQ(unnumbered(text("batch --quiet 'fill textbox A' 'fill textbox Ada' 'get textbox value' 'check checkbox'")),
            "3. Ada\n4 steps done\n~ textbox \"Name\" [value=\"Ada\"] [e]\n~ checkbox \"Wrap\" [checked] [e]");
  const Response failed = run("batch --quiet 'fill textbox Bob' 'click e999'");
  EXPECT_THAT(failed.reply.text, HasSubstr("1 step done\n~ textbox \"Name\" [value=\"Bob\"]"));
}

// An application whose records, dialog and page change at random, in place or by being drawn anew.
class Shuffler {
 public:
  explicit Shuffler(std::uint32_t seed) : random_(seed), is_flat_(seed % 2 == 0) {
    for (int count = 0; count < 6; ++count) names_.push_back(new_name());
    draw_page();
  }

  void change() {
    const std::size_t at = names_.empty() ? 0 : random_() % names_.size();
    switch (random_() % 9) {
      case 0:
        names_.insert(names_.begin() + static_cast<std::ptrdiff_t>(at), new_name());
        break;
      case 1:
        std::erase_if(names_, [&](const std::string&) { return random_() % 2 == 0; });
        break;
      case 2:
        std::ranges::shuffle(names_, random_);
        break;
      case 3:
        // Names come back, as a search's results do.
        names_.push_back(fmt::format("Name {}", random_() % made_));
        break;
      case 4:
        session.screen["note"].name = note_ = new_name();
        return;
      case 5:
        has_dialog_ = !has_dialog_;
        session.screen["main"].is_hidden = has_dialog_;
        return session.screen.render("layer",
                                     has_dialog_ ? fmt::format("dialog \"{}\"\n  button \"OK\"", new_name()) : "");
      case 6:
        session.screen.url = fmt::format("http://app.test/{}", random_() % 3);
        return draw_page();
      default:
        if (names_.empty()) return;
        names_[at] = new_name();
        std::next(session.screen["list"].children.begin(), static_cast<std::ptrdiff_t>(at))->children.front().name =
            names_[at];
        return;
    }
    draw_list();
  }

  FakeSession session;

 private:
  std::string new_name() { return fmt::format("Name {}", made_++); }
  void draw_list() {
    session.screen.render("list", replaced(rows_of_names(), "listitem", is_flat_ ? "generic" : "listitem"));
  }
  std::string rows_of_names() const {
    std::string outline;
    for (const std::string& name : names_)
      outline += fmt::format("listitem\n  text \"{}\"\n  button \"Delete\"\n", name);
    return outline;
  }
  void draw_page() {
    has_dialog_ = false;
    session.screen.open(fmt::format(
        "{}button \"Go\" #go\nmain #main\n  text \"{}\" #note\n  list #list\ngeneric #layer", frame, note_));
    // The page that is being left must outlive its own click.
    session.screen["go"].on_click = [this] { session.screen.later([this] { change(); }); };
    draw_list();
  }

  std::mt19937 random_;
  bool is_flat_;
  bool has_dialog_ = false;
  unsigned made_ = 0;
  std::string note_ = "Note";
  std::vector<std::string> names_;
};

std::set<std::string> texts_in(std::string_view text) {
  const std::vector<std::string_view> parts = split(text, '"');
  std::set<std::string> texts;
  for (std::size_t at = 1; at < parts.size(); at += 2) texts.emplace(parts[at]);
  return texts;
}

// The reader forgets what has left the screen, unless the reply says that a page is back or as before.
void follow_replies(std::uint32_t seed) {
  std::string log;
  Shuffler app(seed);
  std::set<std::string> known = texts_in(app.session.text("snapshot"));
  std::set<std::string> ever = known;
  for (unsigned step = 0; step < 12; ++step) {
    if ((seed >> step) % 4 == 0) app.change();
    const bool is_quiet = (seed >> step) % 5 == 0;
    const std::string reply =
        app.session.text(is_quiet ? R"(batch --quiet "click 'button \"Go\"'")" : "click 'button \"Go\"'");
    log += reply + "\n";
    if (contains(reply, "as you last saw it")) known = ever;
    const bool is_snapshot = contains(reply, "\npage ") && !contains(reply, "as you last saw it");
    for (const std::string_view line : split(reply, '\n')) {
      if (is_snapshot || !line.starts_with("- ")) known.merge(texts_in(line));
    }
    const Tree tree = app.session.screen.capture();
    std::set<std::string> shown;
    for (NodeIndex at = 1; at < tree.size(); ++at) {
      if (!tree[at].name.empty()) shown.emplace(tree[at].name);
    }
    ASSERT_TRUE(std::ranges::includes(known, shown)) << "seed " << seed << ":\n" << log << app.session.text("snapshot");
    ever.insert(shown.begin(), shown.end());
    known = shown;
  }
}

TEST(ReplyTrials, WithTheLastSnapshotGiveAllThatIsOnTheScreen) {
  for (std::uint32_t trial = 1; trial <= 500 && !HasFailure(); ++trial) follow_replies(trial * 2654435761U);
}

}  // namespace
}  // namespace handrail::fake
