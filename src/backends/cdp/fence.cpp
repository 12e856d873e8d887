#include "backends/cdp/fence.hpp"

namespace handrail::cdp {

std::vector<std::string> confining_flags(const Policy& policy) {
  if (policy.hosts.empty()) return {};
  std::string direct = "--proxy-bypass-list=<-loopback>";
  for (const HostPattern& host : policy.hosts) direct += ";" + host.text();
  return {"--proxy-server=127.0.0.1:0", direct, "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
          "--webrtc-ip-handling-policy=disable_non_proxied_udp"};
}

bool Fence::set(PolicyPtr policy) {
  const bool is_same = policy && policy_ ? *policy == *policy_ : policy == policy_;
  policy_ = std::move(policy);
  return !is_same;
}

Connection::Call Fence::apply(std::string_view session) {
  const bool is_stubbed = !session.empty() && session == stubbed_;
  // Pages that are loaded ahead make no request that the browser would ask about.
  if (!session.empty()) connection_.post(session, "Page.setPrerenderingAllowed", {{"isAllowed", !is_up()}});
  if (!is_up() && !is_stubbed) return connection_.send(session, "Fetch.disable");
  const bool watches_all = is_stubbed || lasting_ || !policy_->hosts.empty();
  return connection_.send(session, "Fetch.enable",
                          {{"patterns", JsonArray(1, JsonObject{{"urlPattern", watches_all ? "*" : "file:*"}})}});
}

void Fence::stub(std::string session) {
  const std::string before = std::exchange(stubbed_, std::move(session));
  apply(stubbed_.empty() ? before : stubbed_);
}

std::optional<Error> Fence::objection_to_host(std::string_view url) const {
  std::optional<Error> objection = policy_ ? policy_->objection_to_host(url) : std::nullopt;
  if (objection || !lasting_) return objection;
  objection = lasting_->objection_to_host(url);
  if (objection) objection->suggestion = "A server with --allow-hosts started this browser. Use another session.";
  return objection;
}

std::optional<Error> Fence::objection_to(std::string_view url) const {
  return policy_ && url.starts_with("file:") ? policy_->objection_to_url(url) : objection_to_host(url);
}

std::optional<Error> Fence::answer(const Json& request, std::string_view session, bool is_ours) {
  const std::string_view id = string_at(request, "requestId");
  if (!session.empty() && session == stubbed_) {
    const JsonArray headers(1, JsonObject{{"name", "Content-Type"}, {"value", "text/html"}});
    connection_.post(session, "Fetch.fulfillRequest",
                     {{"requestId", id}, {"responseCode", 200}, {"responseHeaders", headers}, {"body", ""}});
    return std::nullopt;
  }
  auto objection = is_ours ? objection_to(string_at(member(request, "request"), "url")) : std::nullopt;
  if (!objection) {
    connection_.post(session, "Fetch.continueRequest", {{"requestId", id}});
    return std::nullopt;
  }
  // Any other reason would replace the page with the browser's error page.
  connection_.post(session, "Fetch.failRequest", {{"requestId", id}, {"errorReason", "Aborted"}});
  return objection;
}

}  // namespace handrail::cdp
