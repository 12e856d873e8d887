#include "os/scratch.hpp"

#include "base/error.hpp"
#include "os/files.hpp"
#include "os/system.hpp"

namespace handrail::os {
namespace {

// With less, a browser ends as it starts, and has no room to say why.
constexpr std::uintmax_t min_free_bytes = 4 << 20;
constexpr auto shell = "/bin/sh";
// It outlives this process if that is killed. A browser goes on writing for a moment.
constexpr auto sweep = R"(read -r _ <&3; for pause in 0 1 1 1 5; do sleep $pause; rm -rf -- "$1"; done)";

}  // namespace

Scratch::Scratch(const std::string& parent) {
  const std::string folder = parent.empty() ? private_folder("run/scratch") : parent;
  std::error_code unknown;
  if (std::filesystem::space(to_native(folder), unknown).available < min_free_bytes)
    fail_to("work in", folder, std::make_error_code(std::errc::no_space_on_device).message());
  path_ = unique_folder(folder);
  // Without a shell, it is left to remove_abandoned_folders().
  if (!exists(shell)) return;
  try {
    auto [ours, theirs] = stream_pair();
    sweeper_.emplace(Launch{{shell, "-c", sweep, "sh", path_}, {{"PATH", "/usr/bin:/bin"}}, "/dev/null", &theirs});
    lifeline_ = std::move(ours);
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch): as without a shell.
  }
}

Scratch::~Scratch() { remove_folder(path_); }

}  // namespace handrail::os
