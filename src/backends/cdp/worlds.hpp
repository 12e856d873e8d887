// The walker's isolated world in each frame, and what only the protocol can find for it.
#pragma once

#include <unordered_set>

#include "backends/cdp/browser.hpp"
#include "backends/web/driver.hpp"

namespace handrail::cdp {

struct Realm {
  std::string session;
  int context = 0;  // 0 is that of the session's top frame.
};

class Worlds {
 public:
  explicit Worlds(Browser& browser) : browser_(browser) {}

  Json call(const web::FrameId& frame, std::string_view function, const JsonArray& arguments, Deadline deadline);
  Json walk(const web::FrameId& frame, const JsonObject& options, Deadline deadline);
  std::optional<web::FrameId> frame_in(const web::FrameId& parent, std::uint32_t element, Deadline deadline);

  std::vector<std::string> listeners_of(const web::FrameId& frame, std::uint32_t element, Deadline deadline);

  struct NodeId {
    std::string session;
    int node = 0;
    std::string frame;  // The one that it holds, if any.
  };
  // The protocol's id of the node that a function of the walker returns.
  NodeId identify(const web::FrameId& frame, std::string_view function, std::uint32_t element, Deadline deadline);

  // The page's own world in a frame.
  Realm realm_of(const web::FrameId& frame, Deadline deadline);

 private:
  struct World {
    std::string session;
    int context = 0;
    std::string document;  // The main world's `document`, as a remote object.
    std::unordered_set<int> adopted;
    int unexplained_roots = 0;  // Mentions of closed roots that turned out to be only text, or another frame's.
    std::map<std::uint32_t, web::FrameId> frames;
  };

  World& world_in(const web::FrameId& frame, Deadline deadline);
  World enter(const web::FrameId& frame, const std::string& session, Deadline deadline);
  std::string session_of(const web::FrameId& frame);
  Browser::Call evaluate(const World& world, std::string_view function, const JsonArray& arguments,
                         bool by_value = true);
  Json outcome_of(const web::FrameId& frame, const Browser::Call& call, Deadline deadline,
                  Browser::OnLeaving on_leaving);
  Json walk_and_probe(const web::FrameId& frame, const JsonObject& options, Deadline deadline);
  static std::vector<int> new_listeners(World& world, const Json& listed);
  std::vector<int> closed_roots(const World& world, Deadline deadline);
  std::vector<int> own_nodes(const World& world, const std::vector<int>& nodes, Deadline deadline);
  std::vector<std::string> resolve(const World& world, const std::vector<int>& nodes, bool is_isolated,
                                   Deadline deadline);
  bool adopt(const World& world, const std::vector<int>& nodes, Deadline deadline);
  void provide_sheets(const web::FrameId& frame, const World& world, const JsonArray& urls, Deadline deadline);

  Browser& browser_;
  std::map<web::FrameId, World> worlds_;
  std::map<web::FrameId, web::FrameId> parents_;
};

}  // namespace handrail::cdp
