// The keyboard's order, found by pressing Tab.
#pragma once

#include "engine/reader.hpp"

namespace handrail::reader {

struct Trap : Stop {
  std::vector<Stop> stops{};
};
HANDRAIL_DATA(Trap, (Stop), stops)

struct TabOrder {
  std::vector<Stop> order{};
  std::vector<Trap> traps{};
  bool complete = false;
  std::vector<Stop> unreachable{};
  std::vector<Stop> uncertain{};
};
HANDRAIL_DATA(TabOrder, (), order, traps, complete, unreachable, uncertain)

// `limit` is the most stops to visit.
Reply<TabOrder> tab_order(Session& session, std::optional<int> limit, Deadline deadline);

}  // namespace handrail::reader
