// The picture in an audit's HTML report.
#pragma once

#include "commands/audit/reports.hpp"
#include "engine/backend.hpp"

namespace handrail::audit {

// A screenshot with the findings numbered as the report lists them; or, of a saved file, a drawing of its boxes.
std::string marked_picture(Backend& backend, const Tree& tree, const Findings& findings, Deadline deadline);

}  // namespace handrail::audit
