// Reads a page, one walk per frame, into one tree, and remembers where each document is.
#pragma once

#include <unordered_map>
#include <utility>

#include "backends/web/driver.hpp"

namespace handrail::web {

struct Document {
  FrameId frame;
  std::string token;
  Handle owner;  // Its <iframe>; none for the top document.
};

class Documents {
 public:
  explicit Documents(Driver& driver) : driver_(driver) {}

  Tree capture(const CaptureOptions& options, Deadline deadline);

  // Of the last capture. Throws DocumentGone for any other.
  const Document& holding(Handle handle) const;
  // The element with the focus, as far down as the frames of the last capture go.
  std::optional<Handle> focused_element(Deadline deadline);
  // How many characters the page has put on the clipboard since the last call.
  int take_copied() { return std::exchange(copied_, 0); }

 private:
  struct Capture;
  struct Placement {
    Handle owner{};
    Point offset{};
    bool has_focus = true;
    bool is_invisible = false;
  };

  static JsonObject request_for(const FrameId& frame, const Placement& placement, const Capture& capture);
  std::shared_ptr<const Json> walk(const FrameId& frame, const JsonObject& request, Deadline deadline);
  void read(const FrameId& frame, const Placement& placement, Capture& capture, Deadline deadline);
  void read_inner(const FrameId& parent, const Node& owner, Capture& capture);
  static void take_picks(const Json& result, std::uint32_t document, Capture& capture);
  std::uint32_t number_for(const std::string& token);

  Driver& driver_;
  std::unordered_map<std::uint32_t, Document> documents_;
  // Outlives a capture: a tab that is returned to, or a page that is restored, is the same document.
  std::unordered_map<std::string, std::uint32_t> numbers_;
  int copied_ = 0;
};

}  // namespace handrail::web
