// Checks that wait a while for their outcome, and fail with Code::check_failed, saying what is there instead.
#pragma once

#include "engine/wait.hpp"

namespace handrail {

// Unlike a wait's, the text is sought only inside the element, if there is one.
void assert_that(Session& session, const Condition& condition, const std::optional<std::string>& value,
                 Deadline deadline);

// A snapshot's lines without what differs from run to run: its header, refs and the focus.
std::vector<std::string> stable_lines(std::string_view snapshot);
std::vector<std::string> lasting_snapshot(Session& session, const Target& root, Deadline deadline);
// `lay_out` reads such lines and writes them anew, so that it does not matter which release laid them out.
using Lines = std::vector<std::string>;
void assert_snapshot(Session& session, const Target& root, const Lines& expected,
                     const std::function<Lines(const Lines&)>& lay_out, Deadline deadline);

}  // namespace handrail
