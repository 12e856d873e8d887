#include "backends/webdriver/grid.hpp"

#include <algorithm>
#include <atomic>
#include <future>
#include <set>
#include <thread>

#include "base/text.hpp"

namespace handrail::webdriver {
namespace {

// Longer than any Grid keeps a request.
constexpr Millis longest_queue{3'600'000};
constexpr Millis status_timeout{2000};
constexpr Millis late_release_timeout{30'000};

std::atomic<int> requests_under_way = 0;

GridNode node_of(const Json& json) {
  GridNode node{text_at(json, "uri"), ascii_lower(string_at(json, "availability")), int_at(json, "maxSessions")};
  for (const Json& slot : array_at(json, "slots")) {
    const std::string name = text_at(member(slot, "stereotype"), "browserName");
    if (!std::ranges::binary_search(node.browsers, name))
      node.browsers.insert(std::ranges::lower_bound(node.browsers, name), name);
    node.used += member(slot, "session").is_null() ? 0 : 1;
  }
  node.capacity = std::min(node.capacity, static_cast<int>(array_at(json, "slots").size()));
  return node;
}

[[noreturn]] void explain(Endpoint& endpoint, const Json& capabilities, const std::optional<Refusal>& refusal) {
  GridStatus status;
  try {
    status = status_of(endpoint, false, Deadline(status_timeout));
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): a status is only for the hint.
  }
  std::set<std::string> offered;
  for (const GridNode& node : status.nodes) {
    for (const std::string& name : node.browsers) offered.insert(printable(name));
  }
  const JsonArray& choices = array_at(capabilities, "firstMatch");
  const std::string wanted = choices.size() == 1 ? text_at(choices[0], "browserName") : "";
  if (!wanted.empty() && !offered.empty() && !offered.contains(wanted)) {
    throw Error(
        Code::browser_not_found,
        fmt::format("No node of the Grid at {} has {}", endpoint.address(), quote_brief(wanted)),
        fmt::format("It has {}. Pass one as --browser.", join(std::vector(offered.begin(), offered.end()), ", ")));
  }
  const bool is_full = !status.nodes.empty() && status.used >= status.capacity;
  if (refusal && !is_full)
    throw Error(Code::browser_failed, fmt::format("{} started no browser: {}", endpoint.address(), refusal->detail),
                "Check --browser and --capabilities, and the server's log.");
  throw Error(Code::timeout,
              is_full ? fmt::format("The Grid at {} is full: {} of {} slots are in use, and none came free in time",
                                    endpoint.address(), status.used, status.capacity)
                      : fmt::format("{} did not start a browser in time", endpoint.address()),
              "Wait longer with --timeout, or `close` a session. `grid` shows the nodes.");
}

}  // namespace

GridStatus status_of(Endpoint& endpoint, bool counts_queue, Deadline deadline) {
  const Json json = endpoint.request("GET", "/status", nullptr, deadline);
  GridStatus status{endpoint.address(), flag_at(json, "ready"), text_at(json, "message")};
  for (const Json& node : array_at(json, "nodes")) {
    const GridNode& added = status.nodes.emplace_back(node_of(node));
    status.capacity += added.state == "up" ? added.capacity : 0;
    status.used += added.state == "up" ? added.used : 0;
    const int limit = int_at(node, "sessionTimeout");
    if (limit > 0 && (status.idle_limit_ms == 0 || limit < status.idle_limit_ms)) status.idle_limit_ms = limit;
  }
  std::ranges::sort(status.nodes, {}, &GridNode::address);
  if (!counts_queue || !member(json, "nodes").is_array()) return status;
  try {
    status.queued =
        static_cast<int>(array_of(endpoint.request("GET", "/se/grid/newsessionqueue/queue", nullptr, deadline)).size());
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): not every Grid shows it.
  }
  return status;
}

Json request_session(const std::shared_ptr<Endpoint>& endpoint, const Json& capabilities, Deadline deadline) {
  struct PendingSession {
    std::promise<Json> reply;
    std::atomic<bool> is_decided = false;  // Set by whichever comes first: the reply, or the caller's timeout.
  };
  const auto order = std::make_shared<PendingSession>();
  std::future<Json> reply = order->reply.get_future();
  ++requests_under_way;
  std::thread([endpoint, capabilities, order] {
    try {
      Json session =
          endpoint->request("POST", "/session", JsonObject{{"capabilities", capabilities}}, Deadline(longest_queue));
      if (order->is_decided.exchange(true))
        endpoint->request("DELETE", "/session/" + text_at(session, "sessionId"), nullptr,
                          Deadline(late_release_timeout));
      order->reply.set_value(std::move(session));
    } catch (const std::exception&) {
      order->reply.set_exception(std::current_exception());
    }
    --requests_under_way;
  }).detach();

  const Deadline limit = deadline.reserving(status_timeout / 4);
  while (reply.wait_for(limit.within(poll_interval).left()) != std::future_status::ready) {
    if (!limit.passed() || order->is_decided.exchange(true)) continue;
    if (deadline.is_cancelled()) throw Error(Code::timeout, "The command was cancelled", "Send it again.");
    explain(*endpoint, capabilities, std::nullopt);
  }
  try {
    return reply.get();
  } catch (const Refusal& refusal) {
    explain(*endpoint, capabilities, refusal);
  }
}

void await_abandoned(Deadline deadline) {
  while (requests_under_way > 0 && !deadline.passed()) deadline.within(poll_interval / 4).await();
}

}  // namespace handrail::webdriver
