#include "policy/policy.hpp"

#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

namespace handrail {
namespace {

Policy hosts(std::initializer_list<std::string_view> names) {
  Policy policy;
  for (const std::string_view name : names) policy.hosts.emplace_back(name);
  return policy;
}

TEST(Policy, MatchesHostsAsBrowsersReadThem) {
  const Policy policy = hosts({"Example.org", "*.cdn.test", "localhost:3000", "[::1]", "https://shop.test/a"});
  for (const char* url :
       {"https://example.org", "HTTP://EXAMPLE.ORG.:81/x", "https://a.b.cdn.test/", "http://localhost:3000?x",
        "http://[::1]:9/", "https://other.test@example.org/", "https://shop.test/b"}) {
    EXPECT_FALSE(policy.check_url(url)) << url;
  }
  for (const char* url :
       {"https://example.org.other.test", "https://example.org@other.test", "https://www.example.org",
        "https://other.test\\@example.org", "https://other.test#@example.org", "https://cdn.test", "https://xcdn.test",
        "http://localhost", "http://localhost:30001", "http:other.test", "ftp://example.org",
        "view-source:https://example.org", "chrome://version", "about:history"}) {
    EXPECT_TRUE(policy.check_url(url)) << url;
  }
  EXPECT_TRUE(policy.check_host("blob:https://other.test/7"));
}

TEST(Policy, RefusesWhatIsNotAHost) {
  for (const char* given :
       {"", "*", "a b", "a;b", "a.org/path", "a.org:0", "a.org:x", "*a.org", ".a.org", "a...", "<local>", "[::1"})
    EXPECT_THROW(HostPattern{given}, Error) << given;
}

RC_GTEST_PROP(Policy, NoFileAddressLeavesItsFolder, ()) {
  const Policy policy{.folders = {"/no-such-folder/allowed"}};
  std::string url = "file:///no-such-folder/allowed";
  int depth = 0;
  for (const int step : *rc::gen::container<std::vector<int>>(rc::gen::inRange(0, 6))) {
    url += *rc::gen::element<std::string>("/", "\\", "%2F");
    url += std::array{"a", "b%20c", ".", "..", "%2e%2E", ".%2e"}.at(static_cast<std::size_t>(step));
    depth += std::array{1, 1, 0, -1, -1, -1}.at(static_cast<std::size_t>(step));
    if (depth < 0) break;
  }
  RC_ASSERT(policy.check_url(url).has_value() == (depth < 0));
}

}  // namespace
}  // namespace handrail
