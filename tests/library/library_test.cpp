// The shared library, through its public headers alone, with a real browser.
#include <gmock/gmock.h>

#include <future>
#include <handrail/handrail.hpp>

namespace {

using handrail::Client;
using handrail::Code;
using handrail::Error;
using handrail::Value;
using testing::HasSubstr;

auto fails_with(Code code) { return testing::Throws<Error>(testing::Field(&Error::code, code)); }

TEST(Value, ReadsAndWritesJson) {
  const std::string text = R"({"a":[1,2.5,"x\n",true,null],"b":{}})";
  const Value value = Value::parse(text);
  EXPECT_EQ(value.to_json(), text);
  EXPECT_EQ(value["a"][0].as_integer(), 1);
  EXPECT_EQ(value["a"][2], "x\n");
  EXPECT_EQ(value["missing"]["deeper"][7].as_string(), "");
  EXPECT_THAT([&] { value["a"].as_string(); }, fails_with(Code::invalid_args));
  EXPECT_THAT([&] { value["a"][1].as_integer(); }, fails_with(Code::invalid_args));
  EXPECT_THAT([] { Value::parse("{"); }, fails_with(Code::invalid_args));
}

TEST(InProcess, RunsCommandsAndThrowsTheirErrors) {
  const Client client = Client::in_process();
  EXPECT_THAT([&] { client.text("snapshot"); }, fails_with(Code::no_target));
  EXPECT_THAT([&] { client.text("serve"); }, fails_with(Code::invalid_args));
  EXPECT_THAT(client.text("open", {{"url", "examples/shop.html"}}),
              HasSubstr(R"(checkbox "Gift wrap" [checked] [e8])"));
  EXPECT_EQ(client.data("uncheck", {{"ref", "e8"}})["post_state"]["role"], "checkbox");
  EXPECT_EQ(client.data("is", {{"ref", "e8"}, {"state", "checked"}}), false);
  EXPECT_THAT([&] { client.text("click", {{"ref", "e999"}}); }, fails_with(Code::element_not_found));
  EXPECT_EQ(Client::connect().data("daemon", {{"action", "status"}})["running"], false);
}

TEST(InProcess, HasCremotesCalls) {
  const Client client = Client::in_process();
  client.text("open", {{"url",
                        "data:text/html,<span id=l>Mail</span><form><input "
                        "aria-labelledby=l><button>Submit</button></form><button>Other</button>"}});
  const auto all = client.get_accessibility_tree().nodes;
  EXPECT_EQ(all.at(0).role->value, "RootWebArea");
  EXPECT_FALSE(all.at(0).frame_id.empty());
  EXPECT_LT(client.get_accessibility_tree("", 1, 10).nodes.size(), all.size());

  const auto alone = client.get_partial_accessibility_tree("", "input", false, 10).nodes;
  ASSERT_EQ(alone.size(), 1);
  EXPECT_EQ(alone[0].name->value, "Mail");
  EXPECT_EQ(alone[0].name->sources.at(0).attribute_value->related_nodes.at(0).idref, "l");

  EXPECT_EQ(client.query_accessibility_tree("", "", "", "button", 10).nodes.size(), 2);
  EXPECT_EQ(client.query_accessibility_tree("", "form", "", "button", 10).nodes.size(), 1);
  EXPECT_THAT([&] { client.get_accessibility_tree("tab123"); }, fails_with(Code::target_gone));
}

TEST(InProcess, SessionsRunSideBySideAndOutliveADaemon) {
  const Client engine = Client::in_process();
  const auto title_in = [&](const std::string& name) {
    engine.session(name).text("open", {{"url", "data:text/html,<title>" + name + "</title>"}});
    return engine.session(name).text("get", {{"property", "title"}});
  };
  auto first = std::async(std::launch::async, title_in, "one");
  EXPECT_EQ(title_in("two"), "two");
  EXPECT_EQ(first.get(), "one");
  // A daemon clears away temporary profiles as it starts and stops.
  Client::connect().text("wait", {{"ms", 1}});
  Client::connect().text("daemon", {{"action", "stop"}});
  EXPECT_THAT(engine.session("one").text("reload"), HasSubstr(R"(page "one")"));
}

TEST(AccessibilityTree, SearchesAndActsOnAPageFromAnyThread) {
  using handrail::AriaRole;
  constexpr auto depth_first = handrail::TraversalOrder::depth_first;
  const Client client = Client::in_process();
  client.text("open", {{"url", "examples/shop.html"}});
  const auto tree = handrail::AccessibilityTree::from_session(client);
  EXPECT_EQ(tree.window_title(), "Shop");
  EXPECT_EQ(tree.snapshot().children.at(1).role, AriaRole::main);

  const auto wrap = tree.find(depth_first, {.name = "Gift wrap"}).at(0);
  std::async(std::launch::async, [&] { tree.toggle(wrap.ref_id); }).get();
  EXPECT_EQ(client.data("is", {{"ref", R"(checkbox "Gift wrap")"}, {"state", "checked"}}), false);
  EXPECT_EQ(tree.get_bounds(wrap.ref_id), wrap.bounding_box);
  tree.expand_collapse(tree.find(depth_first, {.role = AriaRole::button, .max_results = 1}).at(0).ref_id);
  EXPECT_THAT([&] { tree.toggle(wrap.ref_id); }, fails_with(Code::stale_ref));
  const auto radios = tree.find(depth_first, {.role = AriaRole::radio});
  EXPECT_EQ(tree.find_by_description(radios.at(1).overall_description).at(0).name, "Express");

  const auto other = handrail::AccessibilityTree::from_page("data:text/html,<title>Own</title>");
  EXPECT_EQ(other.snapshot(true).name, "Own");
  EXPECT_THAT([&] { other.activate(tree.snapshot().ref_id); }, fails_with(Code::stale_ref));
  EXPECT_THAT([] { handrail::AccessibilityTree::from_session(Client::connect()); },
              fails_with(Code::action_not_supported));
}

TEST(Daemon, KeepsSessionsBetweenClients) {
  EXPECT_THAT([] { Client::connect("no-such-program").text("snapshot"); }, fails_with(Code::daemon_error));
  Client::connect().text("open", {{"url", "examples/shop.html"}});
  const Client later = Client::connect("no-such-program");
  EXPECT_EQ(later.text("get", {{"property", "title"}}), "Shop");
  EXPECT_EQ(later.query_accessibility_tree("", "", "Gift wrap", "checkbox").nodes.size(), 1);
  EXPECT_THAT([&] { later.session("other").text("snapshot"); }, fails_with(Code::no_target));
  later.text("daemon", {{"action", "stop"}});
}

}  // namespace
