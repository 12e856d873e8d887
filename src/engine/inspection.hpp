// All that the inspector shows of a target, from one capture.
#pragma once

#include "engine/audit.hpp"
#include "engine/session.hpp"

namespace handrail {

struct InspectedNode : NodeData {
  std::optional<std::uint32_t> parent{};
  SparseText ref{};
  SparseText identifier{};
  std::optional<bool> out_of_view{};
};
HANDRAIL_DATA(InspectedNode, (NodeData), parent, ref, identifier, out_of_view)

struct InspectedStop {
  std::uint32_t node = 0;
  std::string speech{};
};
HANDRAIL_DATA(InspectedStop, (), node, speech)

struct Inspection {
  std::string title{};
  std::string url{};
  std::vector<InspectedNode> nodes{};
  std::vector<InspectedStop> order{};
  audit::Findings findings{};
  Rect area{};
  SparseText picture{};     // A PNG of `area`, in base64.
  SparseText no_picture{};  // Why there is none.
};
HANDRAIL_DATA(Inspection, (), title, url, nodes, order, findings, area, picture, no_picture)

// It assigns and renews no refs, and does not affect the session's next diff.
Inspection inspection(Session& session, Deadline deadline);

}  // namespace handrail
