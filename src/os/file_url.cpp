#include "os/file_url.hpp"

#include "os/paths.hpp"

namespace handrail::os {

std::string file_url(const std::string& path) {
  // The colon of a Windows drive stays.
  return "file://" + percent_encoded(path_to_url(path), path.starts_with('/') ? "/" : "/:");
}

std::string path_of(const Url& url) {
  const bool is_local = url.scheme == "file" && (url.host.empty() || url.host == "localhost");
  return is_local ? path_from_url(percent_decoded(url.path)) : "";
}

}  // namespace handrail::os
