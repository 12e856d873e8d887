// A screen that was saved to a file. It can be read, and nothing else.
#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace handrail::file {

// A saved snapshot, or a dump of an Android screen. Fails with Code::file_error, naming `path`.
std::unique_ptr<Backend> read_saved_file(std::string_view bytes, const std::string& path);
// Takes the whole envelope of --json, its data or a bare tree.
std::unique_ptr<Backend> read_saved_snapshot(std::string_view bytes, const std::string& source);

}  // namespace handrail::file
