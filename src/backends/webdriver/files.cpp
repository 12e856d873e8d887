#include "backends/webdriver/files.hpp"

#include <boost/crc.hpp>

#include "base/base64.hpp"
#include "os/files.hpp"
#include "os/paths.hpp"

namespace handrail::webdriver {
namespace {

// Each pair is a number and its width in bytes.
std::string fields(std::initializer_list<std::pair<std::size_t, int>> all) {
  std::string bytes;
  for (const auto& [number, width] : all) {
    for (int place = 0; place < width; ++place) bytes += static_cast<char>(number >> (8 * place));
  }
  return bytes;
}

// Selenium takes a file only inside a zip. This one stores it as it is, under a name in UTF-8.
std::string zipped(const std::string& name, const std::string& content) {
  boost::crc_32_type sum;
  sum.process_bytes(content.data(), content.size());
  const std::string about = fields({{20, 2},
                                    {0x800, 2},
                                    {0, 2},
                                    {0, 2},
                                    {0x21, 2},
                                    {sum.checksum(), 4},
                                    {content.size(), 4},
                                    {content.size(), 4},
                                    {name.size(), 2},
                                    {0, 2}});
  const std::string entry = "PK\3\4" + about + name + content;
  const std::string listing = "PK\1\2" + fields({{20, 2}}) + about + fields({{0, 6}, {0, 4}, {0, 4}}) + name;
  return entry + listing + "PK\5\6" + fields({{0, 4}, {1, 2}, {1, 2}, {listing.size(), 4}, {entry.size(), 4}, {0, 2}});
}

}  // namespace

std::string hand_over(Remote& remote, const std::string& path, Deadline deadline) {
  if (remote.is_ours()) return os::with_own_separators(path);
  const std::string zip = zipped(path.substr(path.rfind('/') + 1), os::read_file(path));
  try {
    return std::string(string_of(remote.post("/se/file", JsonObject{{"file", encode_base64(zip)}}, deadline)));
  } catch (const Error& error) {
    // A bare driver may not know the command, but shares its machine's files.
    if (remote.is_local() && error.code == Code::action_failed) return os::with_own_separators(path);
    throw;
  }
}

}  // namespace handrail::webdriver
