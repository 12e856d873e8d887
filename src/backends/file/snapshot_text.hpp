// Reads the text form of a snapshot.
#pragma once

#include <optional>
#include <string>

#include "base/json.hpp"

namespace handrail::file {

// The tree as `snapshot --json` would have given it, as far as the text tells. Empty if the text has no snapshot's
// first line. Fails with Code::file_error on a line that cannot be read.
std::optional<Json> parse_snapshot_text(std::string_view text, const std::string& source);

}  // namespace handrail::file
