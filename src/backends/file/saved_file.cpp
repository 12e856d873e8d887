#include "backends/file/saved_file.hpp"

#include <fmt/core.h>

#include "backends/android/dump.hpp"
#include "backends/android/scene.hpp"
#include "backends/file/saved_snapshot.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::file {
namespace {

class SavedDump : public SavedFile {
 public:
  explicit SavedDump(android::Screen screen) { scene_.screen = std::move(screen); }

  Tree capture(const CaptureOptions& options, Deadline /*deadline*/) override { return scene_.shape(options); }
  std::optional<AndroidView> native_of(Handle element) const override { return scene_.native_of(element); }

 private:
  android::Scene scene_;
};

}  // namespace

void SavedFile::refuse(std::string_view why) {
  throw Error(Code::action_not_supported, fmt::format("A saved snapshot {}", why),
              "Run `open URL` for a live page, or pass --device for a live Android screen.");
}

Outcome SavedFile::perform(const ActionTarget& /*target*/, const Primitive& /*primitive*/, Deadline /*deadline*/) {
  refuse("cannot be acted on");
}

bool SavedFile::await_change(Deadline /*deadline*/) { refuse("never changes, so there is nothing to wait for"); }

std::string SavedFile::screenshot(const ScreenshotOptions& /*options*/, Deadline /*deadline*/) {
  refuse("has no picture");
}

std::unique_ptr<Backend> read_saved_file(std::string_view bytes, const std::string& path) {
  const std::string text = decode_text_file(bytes);
  if (!android::is_meant_as_dump(text, path)) return read_saved_snapshot(text, path);
  return std::make_unique<SavedDump>(android::parse_dump(text, printable(path)));
}

}  // namespace handrail::file
