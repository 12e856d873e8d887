#include "backends/file/saved_file.hpp"

#include "backends/android/capture.hpp"
#include "backends/android/dump.hpp"
#include "base/error.hpp"
#include "base/text.hpp"

namespace handrail::file {
namespace {

class SavedDump : public Backend, public AndroidViews {
 public:
  explicit SavedDump(android::Screen screen) { capture_.screen = std::move(screen); }

  Tree capture(const CaptureOptions& options, Deadline /*deadline*/) override { return capture_.shape(options); }
  std::optional<AndroidView> view_of(Handle element) const override { return capture_.native_of(element); }

 private:
  android::Capture capture_;
};

}  // namespace

std::unique_ptr<Backend> read_saved_file(std::string_view bytes, const std::string& path) {
  const std::string text = decode_text_file(bytes);
  if (!android::is_meant_as_dump(text, path)) return read_saved_snapshot(text, path);
  return std::make_unique<SavedDump>(android::parse_dump(text, printable(path)));
}

}  // namespace handrail::file
