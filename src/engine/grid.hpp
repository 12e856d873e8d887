// A WebDriver server's status.
#pragma once

#include "base/data.hpp"

namespace handrail {

struct GridNode {
  std::string address;
  std::string state;  // "up", "draining" or "down".
  int capacity = 0;
  int used = 0;
  std::vector<std::string> browsers{};
};
HANDRAIL_DATA(GridNode, (), address, state, capacity, used, browsers)

// A bare driver has no nodes.
struct GridStatus {
  std::string address;  // Without credentials.
  bool ready = false;
  std::string message;
  std::vector<GridNode> nodes{};
  int capacity = 0;  // This and the next count only nodes that are up.
  int used = 0;
  int queued = 0;
  int idle_limit_ms = 0;  // The shortest idle timeout among the nodes; 0 if none reports one.
};
HANDRAIL_DATA(GridStatus, (), address, ready, message, capacity, used, queued, nodes)

}  // namespace handrail
