// The Model Context Protocol, over any transport: the revisions with a handshake, and the stateless one.
#pragma once

#include "frontends/gateway.hpp"
#include "frontends/mcp/calls.hpp"
#include "frontends/mcp/tools.hpp"

namespace handrail::mcp {

constexpr std::size_t max_message_bytes = std::size_t{8} << 20;
constexpr std::string_view stateless_revision = "2026-07-28";

// JSON-RPC's error codes, and MCP's.
constexpr int parse_error = -32700;
constexpr int invalid_request = -32600;
constexpr int unknown_method = -32601;
constexpr int invalid_params = -32602;
constexpr int header_mismatch = -32020;
constexpr int unsupported_revision = -32022;

Json failure(const Json& id, int code, std::string_view message);
// Null if the revision is one that this server speaks.
Json revision_error(const Json& id, std::string_view revision);
// What a request of the stateless revision carries; empty for the others.
std::string_view revision_in(const Json& message);

struct Peer {
  std::string name{};  // Request ids are unique within it.
  std::function<void(const Json&)> notify{};
  // Polled during a call, on transports where a client cancels by disconnecting.
  std::function<bool()> has_left{};
};

// What is left to do for a message. It gives the reply, or null if there is none.
struct Task {
  std::function<Json()> finish;
  bool is_slow = false;
};

class Server {
 public:
  // Fails with Code::invalid_args.
  explicit Server(Gateway& gateway);

  // Returns at once. Messages take effect in the order of these calls. Neither this nor a task throws.
  Task accept(const Json& message, const Peer& peer);
  Calls& calls() { return calls_; }

 private:
  Task accept_one(const Json& message, const Peer& peer);
  Task accept_call(const Json& message, const Peer& peer);
  Json answer(const Json& message) const;

  Gateway& gateway_;
  std::vector<Tool> tools_;
  Calls calls_;
};

}  // namespace handrail::mcp
