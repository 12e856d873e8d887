// The latest screen of a target, and the common tree that is made of it.
#pragma once

#include <boost/unordered/unordered_flat_map.hpp>

#include "backends/android/screen.hpp"
#include "engine/android.hpp"
#include "model/hash.hpp"

namespace handrail::android {

class Capture {
 public:
  Screen screen;
  // Which windows the tree has, if not all. At least one must be among them.
  std::function<bool(const Window&)> covers;

  Tree shape(const CaptureOptions& options);
  // The widget that a node of the latest tree stands for, or is a part of. The root has none.
  std::optional<NodeIndex> widget_of(Handle handle) const;
  Handle handle_of(NodeIndex widget) const;
  // Null unless the node is the widget's own.
  std::optional<AndroidView> native_of(Handle handle) const;

 private:
  boost::unordered_flat_map<Hash, std::uint32_t> documents_;
  std::vector<std::uint32_t> window_documents_;
  boost::unordered_flat_map<std::uint64_t, NodeIndex> widgets_;
  std::vector<Handle> behind_;  // Android does not report the window behind a dialog.
};

}  // namespace handrail::android
