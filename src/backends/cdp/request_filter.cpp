#include "backends/cdp/request_filter.hpp"

#include "base/base64.hpp"
#include "base/text.hpp"
#include "os/files.hpp"

namespace handrail::cdp {
namespace {

// Chromium guesses a local file's encoding from its start alone, and takes plain ASCII there for Windows-1252.
std::optional<std::string> undeclared_utf8_page(std::string_view url) {
  constexpr std::size_t declaration_bytes = 1024;
  const std::string path = os::path_of(parse_url(url).value_or(Url()));
  if (!ascii_lower(path).ends_with(".html") && !ascii_lower(path).ends_with(".htm")) return std::nullopt;
  try {
    std::string bytes = os::read_file(path);
    const auto first_wide = std::ranges::find_if(bytes, [](unsigned char byte) { return byte >= 0x80; });
    const bool is_late = first_wide != bytes.end() && std::cmp_greater(first_wide - bytes.begin(), declaration_bytes);
    std::string_view rest(first_wide, bytes.end());
    if (is_late && take_character(rest) != U'\uFFFD' &&
        !contains(ascii_lower(bytes.substr(0, declaration_bytes)), "charset"))
      return bytes;
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the browser meets the same fault, and reports it.
  }
  return std::nullopt;
}

}  // namespace

std::vector<std::string> confining_flags(const Policy& policy) {
  if (policy.hosts.empty()) return {};
  std::string direct = "--proxy-bypass-list=<-loopback>";
  for (const HostPattern& host : policy.hosts) direct += ";" + host.text();
  return {"--proxy-server=127.0.0.1:0", direct, "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
          "--webrtc-ip-handling-policy=disable_non_proxied_udp"};
}

bool RequestFilter::set(PolicyPtr policy) {
  const bool is_same = policy && policy_ ? *policy == *policy_ : policy == policy_;
  policy_ = std::move(policy);
  return !is_same;
}

Connection::Call RequestFilter::apply(std::string_view session) {
  const bool is_stubbed = !session.empty() && session == stubbed_;
  // A prerendered page makes no request that could be intercepted.
  if (!session.empty()) connection_.post(session, "Page.setPrerenderingAllowed", {{"isAllowed", !is_up()}});
  if (!is_up() && !is_stubbed) {
    if (!watching_files_.contains(session)) return connection_.send(session, "Fetch.disable");
    const JsonObject pages{{"urlPattern", "file:*"}, {"resourceType", "Document"}};
    return connection_.send(session, "Fetch.enable", {{"patterns", JsonArray(1, pages)}});
  }
  const bool watches_all = is_stubbed || launch_policy_ || !policy_->hosts.empty();
  return connection_.send(session, "Fetch.enable",
                          {{"patterns", JsonArray(1, JsonObject{{"urlPattern", watches_all ? "*" : "file:*"}})}});
}

void RequestFilter::watch_files(const std::string& session) {
  if (watching_files_.insert(session).second) apply(session);
}

void RequestFilter::stub(std::string session) {
  const std::string before = std::exchange(stubbed_, std::move(session));
  apply(stubbed_.empty() ? before : stubbed_);
}

std::optional<Error> RequestFilter::check_host(std::string_view url) const {
  std::optional<Error> violation = policy_ ? policy_->check_host(url) : std::nullopt;
  if (violation || !launch_policy_) return violation;
  violation = launch_policy_->check_host(url);
  if (violation) violation->suggestion = "A server with --allow-hosts started this browser. Use another session.";
  return violation;
}

std::optional<Error> RequestFilter::check_permissions(std::string_view url) const {
  return policy_ && url.starts_with("file:") ? policy_->check_url(url) : check_host(url);
}

std::optional<Error> RequestFilter::answer(const Json& request, std::string_view session, bool is_ours) {
  const std::string_view id = string_at(request, "requestId");
  const std::string_view url = string_at(member(request, "request"), "url");
  const auto serve = [&](std::string_view page) {
    const JsonArray headers(1, JsonObject{{"name", "Content-Type"}, {"value", "text/html; charset=utf-8"}});
    connection_.post(
        session, "Fetch.fulfillRequest",
        {{"requestId", id}, {"responseCode", 200}, {"responseHeaders", headers}, {"body", encode_base64(page)}});
    return std::nullopt;
  };
  if (!session.empty() && session == stubbed_) return serve("");
  auto violation = is_ours ? check_permissions(url) : std::nullopt;
  const bool is_local_page =
      !violation && url.starts_with("file://") && string_at(request, "resourceType") == "Document";
  if (const auto page = is_local_page ? undeclared_utf8_page(url) : std::nullopt) return serve(*page);
  if (!violation) {
    connection_.post(session, "Fetch.continueRequest", {{"requestId", id}});
    return std::nullopt;
  }
  // Any other reason would replace the page with the browser's error page.
  connection_.post(session, "Fetch.failRequest", {{"requestId", id}, {"errorReason", "Aborted"}});
  return violation;
}

}  // namespace handrail::cdp
