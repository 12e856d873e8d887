// A snapshot that was saved with --json, read with no browser.
#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace handrail::file {

// Takes the whole envelope, its data or a bare tree. Fails with Code::file_error, naming `source`.
std::unique_ptr<Backend> read_saved_snapshot(std::string_view bytes, const std::string& source);

}  // namespace handrail::file
