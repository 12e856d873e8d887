// file: URLs and the paths that they name.
#pragma once

#include "base/url.hpp"

namespace handrail::os {

// `path` is absolute.
std::string file_url(const std::string& path);
// Empty unless `url` names a file on this machine.
std::string path_of(const Url& url);

}  // namespace handrail::os
