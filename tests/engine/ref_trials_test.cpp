// The promise that a ref never acts on another record, tried on seeded edits between the look and the action.
#include <fmt/core.h>

#include <random>

#include "base/text.hpp"
#include "fake_session.hpp"

namespace handrail::fake {
namespace {

// How an application shows its records. In `each`, NAME and PRICE are the record's, and #act is the button.
struct Layout {
  std::string_view name;
  std::string_view frame;  // The records go into #records.
  std::string_view each;
  std::size_t most = 6;
};

constexpr std::string_view inbox = "heading \"Inbox\" level=1\ngeneric #records";

constexpr auto layouts = std::to_array<Layout>({
    {"List", "heading \"Inbox\" level=1\nlist #records", R"(
      listitem
        text "NAME"
        text "PRICE"
        button "Open" #act)"},
    {"Table", "table #records", R"(
      row
        cell
          button "Open" #act
        cell
          text "NAME"
        cell
          text "PRICE")"},
    {"Cards", inbox, R"(
      generic
        heading "NAME" level=2
        generic
          text "PRICE"
          button "Open" #act)"},
    {"Lines", inbox, R"(
      generic
        text "NAME PRICE"
        button "Open" #act)"},
    {"Flat", inbox, R"(
      text "NAME"
      text "PRICE"
      button "Open" #act)"},
    {"RowsNamedByAButton", "list #records", R"(
      listitem
        text "Monday"
        button "NAME"
        button "Cancel" #act)",
     1},
    {"Dialog", "generic #records", R"(
      dialog modal
        heading "Are you sure?" level=2
        text "Delete NAME?"
        generic
          button "No"
          button "Yes" #act)",
     1},
    {"Pane", "generic #records", R"(
      main
        heading "Contact" level=1
        text "NAME"
        button "Delete" #act)",
     1},
    {"PaneWithAHeading", "generic #records", R"(
      main
        heading "NAME details" level=1
        button "Cancel" #act)",
     1},
    {"Form", "generic #records", R"(
      form "Edit"
        textbox "Name" value="NAME"
        button "Delete" #act)",
     1},
});

// Records have an identity that the widgets which show them do not share.
class Application {
 public:
  Application(Screen& screen, const Layout& layout, std::mt19937& random)
      : screen_(screen), layout_(layout), random_(random), naming_(random() % 3) {
    screen.open(layout.frame);
    for (std::size_t count = 1 + random() % layout.most; count > 0; --count) records_.push_back(new_record());
    render(false);
  }

  void edit() {
    const auto place = [&](std::size_t count) { return static_cast<std::ptrdiff_t>(random_() % count); };
    switch (random_() % 5) {
      case 0:
        std::ranges::shuffle(records_, random_);
        break;
      case 1:
        if (records_.size() < layout_.most)
          records_.insert(records_.begin() + place(records_.size() + 1), new_record());
        break;
      case 2:
        if (!records_.empty()) records_.erase(records_.begin() + place(records_.size()));
        break;
      case 3:
        if (!records_.empty()) records_.erase(records_.begin());
        records_.push_back(new_record());
        break;
      default:
        break;
    }
    render(random_() % 2 == 0);
  }

  std::size_t size() const { return records_.size(); }
  int identity_at(std::size_t place) const { return records_.at(place).identity; }
  bool has(int identity) const { return std::ranges::count(records_, identity, &Record::identity) != 0; }

  std::optional<int> acted_on;
  bool edits_on_click = false;

 private:
  struct Record {
    int identity;
    int price;
  };

  // Prices repeat, so that they single out no record.
  Record new_record() { return {++last_identity_, static_cast<int>(random_() % 2)}; }

  std::string name_of(int identity) const {
    constexpr auto people = std::to_array({"Ada", "Bob", "Cy"});
    if (naming_ == 0) return fmt::format("Order {}", identity);
    if (naming_ == 1) return fmt::format("{} #{}", people.at(identity % 3), identity);
    return fmt::format("{} {:c}", people.at(identity % 3), 'A' + identity);
  }

  // An application that recycles keeps the widgets of each place, whichever record they now show.
  void render(bool recycles) {
    std::map<std::string, Handle> handles;
    const auto each_widget = [&](const std::function<void(const std::string&, Widget&)>& visit) {
      std::vector<std::pair<std::string, Widget*>> pending{{"", &screen_["records"]}};
      while (!pending.empty()) {
        const auto [path, widget] = pending.back();
        pending.pop_back();
        visit(path, *widget);
        int place = 0;
        for (Widget& child : widget->children) pending.emplace_back(fmt::format("{}/{}", path, place++), &child);
      }
    };
    each_widget([&](const std::string& path, Widget& widget) { handles[path] = widget.handle; });
    std::string outline;
    for (const Record& record : records_) {
      outline += replaced(replaced(layout_.each, "NAME", name_of(record.identity)), "PRICE",
                          fmt::format("${}.50", record.price));
      outline = replaced(outline, " #act", fmt::format(" #r{}", record.identity));
    }
    screen_.render("records", outline);
    each_widget([&](const std::string& path, Widget& widget) {
      if (recycles && handles.contains(path)) widget.handle = handles[path];
    });
    for (const Record& record : records_) {
      screen_[fmt::format("r{}", record.identity)].on_click = [this, identity = record.identity] {
        acted_on = identity;
        if (edits_on_click) edit();
      };
    }
  }

  Screen& screen_;
  const Layout& layout_;
  std::mt19937& random_;
  std::size_t naming_;
  std::vector<Record> records_;
  int last_identity_ = 0;
};

class RefTrials : public EngineTest, public testing::WithParamInterface<Layout> {};

TEST_P(RefTrials, NeverReachAnotherRecord) {
  int present = 0;
  int survived = 0;
  std::vector<std::uint32_t> wrong_seeds;
  for (std::uint32_t seed = 0; seed < 300; ++seed) {
    std::mt19937 random(seed);
    Application app(screen, GetParam(), random);
    const auto any_record = [&] { return app.identity_at(random() % app.size()); };
    const int meant = any_record();
    const std::string shown = ref(fmt::format("r{}", meant));
    for (std::size_t edits = 1 + random() % 3; edits > 0; --edits) {
      // Some edits follow from the caller's own click on another record.
      const int other = app.size() > 1 && random() % 3 == 0 ? any_record() : meant;
      app.edits_on_click = other != meant;
      if (other != meant) {
        text("click " + ref(fmt::format("r{}", other)));
      } else {
        app.edit();
      }
    }
    app.acted_on.reset();
    app.edits_on_click = false;
    const Response response = run("click " + shown);
    EXPECT_TRUE(!response.error || response.error->code == Code::stale_ref);
    if (app.acted_on.value_or(meant) != meant) wrong_seeds.push_back(seed);
    present += app.has(meant) ? 1 : 0;
    survived += app.acted_on == meant ? 1 : 0;
  }
  EXPECT_THAT(wrong_seeds, testing::IsEmpty());
  EXPECT_GT(survived, present * 7 / 10);
}

INSTANTIATE_TEST_SUITE_P(, RefTrials, testing::ValuesIn(layouts),
                         [](const auto& each) { return std::string(each.param.name); });

}  // namespace
}  // namespace handrail::fake
