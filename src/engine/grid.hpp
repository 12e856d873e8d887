// What a WebDriver server says of itself.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace handrail {

struct GridNode {
  std::string address;
  std::string state;  // "up", "draining" or "down".
  int capacity = 0;
  int used = 0;
  std::map<std::string, int> browsers{};  // Slots, by the browser's name.
};

// A bare driver has no nodes.
struct GridStatus {
  std::string address;  // Without credentials.
  bool is_ready = false;
  std::string message;
  std::vector<GridNode> nodes{};
  int queued = 0;
  int idle_limit_ms = 0;  // The soonest that a node ends a session that says nothing. 0 where none says.

  int capacity() const {
    int sum = 0;
    for (const GridNode& node : nodes) sum += node.state == "up" ? node.capacity : 0;
    return sum;
  }
  int used() const {
    int sum = 0;
    for (const GridNode& node : nodes) sum += node.state == "up" ? node.used : 0;
    return sum;
  }
};

}  // namespace handrail
