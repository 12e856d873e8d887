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
  std::shared_ptr<const Json> walk(const web::FrameId& frame, const JsonObject& options, Deadline deadline);
  void expect_walks(const web::FrameId& parent, const std::vector<std::uint32_t>& elements, const JsonObject& options,
                    Deadline deadline);
  bool has_failed(const web::FrameId& frame);
  std::optional<web::FrameId> frame_in(const web::FrameId& parent, std::uint32_t element, Deadline deadline);

  std::vector<std::string> listeners_of(const web::FrameId& frame, std::uint32_t element, Deadline deadline);
  // Calls the function that `script` gives, in the page's own world, with the element and `argument`.
  Json call_on(const web::FrameId& frame, std::uint32_t element, std::string_view script, const Json& argument,
               Deadline deadline);

  struct NodeId {
    std::string session;
    int node = 0;
  };
  // The protocol's id of the node that a function of the walker returns.
  NodeId identify(const web::FrameId& frame, std::string_view function, std::uint32_t element, Deadline deadline);

  // The page's own world in a frame.
  Realm realm_of(const web::FrameId& frame, Deadline deadline);

 private:
  static constexpr std::string_view object_group = "handrail";

  struct World {
    std::string session;
    int context = 0;
    std::string document;  // The main world's `document`, as a remote object.
    std::unordered_set<int> adopted;
    int unexplained_roots = 0;  // Mentions of closed roots that turned out to be only text, or another frame's.
    std::map<std::uint32_t, web::FrameId> frames;
    bool is_small = false;  // Round trips then cost more than reading does.
    bool can_count = true;  // It is the first frame of its session, whose nodes are counted together.
    int uncounted = 0;  // The nodes that were found to be in frames and open roots. Any more may be in a closed root.
    std::optional<double> read_at_work{};  // The browser's count of recalculations and layouts before the last walk.
    JsonObject last_options;
    std::shared_ptr<const Json> last_result;
  };

  // A walk whose calls are under way.
  struct Reading {
    JsonObject options;
    std::string document;  // That of its world.
    std::optional<Browser::Call> listeners{};
    std::optional<Browser::Call> check{};
    std::optional<Browser::Call> probe{};
    std::optional<Browser::Call> walk{};
    std::optional<double> work{};
    bool is_unchanged = false;  // Nothing has been restyled or laid out.
    bool counts = false;
    bool is_reused = false;
  };

  World& world_in(const web::FrameId& frame, Deadline deadline);
  // Makes the worlds that are missing, with the calls for all of them sent together.
  void enter(const std::vector<web::FrameId>& frames, Deadline deadline);
  void identify_frames(const web::FrameId& parent, const std::vector<std::uint32_t>& elements, Deadline deadline);
  void drop_stale_worlds();
  std::string session_of(const web::FrameId& frame);
  Browser::Call evaluate(const World& world, std::string_view function, const JsonArray& arguments,
                         bool by_value = true);
  Json outcome_of(const web::FrameId& frame, const Browser::Call& call, Deadline deadline,
                  Browser::OnLeaving on_leaving);

  std::vector<std::string> resolve(const World& world, const std::vector<int>& nodes, bool is_isolated,
                                   Deadline deadline);

  // These are in walks.cpp.
  std::unique_ptr<Reading> begin_reading(World& world, const JsonObject& options);
  void ask_for_walk(World& world, Reading& reading);
  void decide(const web::FrameId& frame, World& world, Reading& reading, Deadline deadline);
  std::shared_ptr<const Json> finish(const web::FrameId& frame, World& world, Reading& reading, Deadline deadline);
  std::optional<double> work_done(const World& world, Deadline deadline);
  Browser::Call ask_for_markup(const World& world);
  Browser::Call ask_for_node_count(const World& world);
  bool adopt_listeners(World& world, const Json& listed, Deadline deadline);
  static std::vector<int> new_listeners(World& world, const Json& listed);
  std::vector<int> closed_roots(const World& world, Deadline deadline);
  std::vector<int> own_nodes(const World& world, const std::vector<int>& nodes, Deadline deadline);
  bool adopt(const World& world, const std::vector<int>& nodes, Deadline deadline);
  void provide_sheets(const web::FrameId& frame, const World& world, const JsonArray& urls, Deadline deadline);

  Browser& browser_;
  std::map<web::FrameId, World> worlds_;
  std::map<web::FrameId, web::FrameId> parents_;
  std::map<web::FrameId, std::unique_ptr<Reading>> expected_;
};

}  // namespace handrail::cdp
