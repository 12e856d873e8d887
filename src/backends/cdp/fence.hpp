// Holds a browser's requests to a policy. The browser asks before each one, redirects included, and names it in the
// form that it will use. Used only with the connection's lock held.
#pragma once

#include <set>

#include "backends/cdp/connection.hpp"
#include "engine/browsing.hpp"
#include "policy/policy.hpp"

namespace handrail::cdp {

// Sockets and early connections are not requests, so a browser that is launched under a policy is also sent to a proxy
// that does not exist for all but the allowed hosts.
std::vector<std::string> confining_flags(const Policy& policy);

class Fence {
 public:
  explicit Fence(Connection& connection) : connection_(connection) {}

  // The policy whose confining_flags() the browser has. Its hosts hold for good.
  void set_lasting(PolicyPtr policy) { lasting_ = std::move(policy); }
  // Says whether the sessions have to be told again.
  bool set(PolicyPtr policy);
  bool is_up() const { return policy_ || lasting_; }

  // Tells a session which requests to ask about. The browser's own session also covers workers, and popups that are
  // under way before they have a session.
  Connection::Call apply(std::string_view session);
  // Until it is called with an empty session, that one gets a blank page for every request.
  void stub(std::string session);

  // From now on, the local pages of that session that are UTF-8 and do not say so are read as that.
  void watch_files(const std::string& session);

  std::optional<Error> objection_to(std::string_view url) const;
  std::optional<Error> objection_to_host(std::string_view url) const;
  // Answers Fetch.requestPaused. Returns why the request was blocked, if it was.
  std::optional<Error> answer(const Json& request, std::string_view session, bool is_ours);

 private:
  Connection& connection_;
  PolicyPtr policy_;
  PolicyPtr lasting_;
  std::string stubbed_;
  std::set<std::string, std::less<>> watching_files_;
};

}  // namespace handrail::cdp
