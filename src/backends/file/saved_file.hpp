// A screen that was saved to a file. It can be read, and nothing else.
#pragma once

#include <memory>

#include "engine/backend.hpp"

namespace handrail::file {

class SavedFile : public Backend {
 public:
  Outcome perform(const ActionTarget& target, const Primitive& primitive, Deadline deadline) override;
  std::string settle(Deadline /*deadline*/) override { return ""; }
  bool await_change(Deadline deadline) override;
  std::optional<bool> holds_secret(Handle /*field*/, std::string_view /*text*/, Deadline /*deadline*/) override {
    return false;
  }
  std::string screenshot(const ScreenshotOptions& options, Deadline deadline) override;

 protected:
  [[noreturn]] static void refuse(std::string_view why);
};

// A snapshot that was saved with --json, or a dump of an Android screen. Fails with Code::file_error, naming `path`.
std::unique_ptr<Backend> read_saved_file(std::string_view bytes, const std::string& path);

}  // namespace handrail::file
