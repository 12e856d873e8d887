// What only an Android device can do.
#pragma once

#include "engine/browsing.hpp"

namespace handrail {

// In place of a serial number: the one that ANDROID_SERIAL names, or the only one.
constexpr std::string_view any_device = "any";

struct DeviceInfo {
  std::string serial;
  std::string state;  // adb's word: "device" when it is ready.
  std::string model;
};
HANDRAIL_DATA(DeviceInfo, (), serial, state, model)

struct ViewBounds {
  int left = 0;
  int top = 0;
  int right = 0;
  int bottom = 0;
};
HANDRAIL_DATA(ViewBounds, (), left, top, right, bottom)

// The attributes of a dump that are neither empty nor false.
struct AndroidView {
  ViewBounds bounds{};
  SparseText text{}, content_desc{}, resource_id{}, class_{}, package{};
  std::optional<bool> clickable{}, long_clickable{}, enabled{}, focusable{}, focused{}, scrollable{}, checkable{},
      checked{}, selected{}, password{}, accessibility_focused{};
  SparseText ref{};
};
HANDRAIL_DATA(AndroidView, (), bounds, text, content_desc, resource_id, class_, package, clickable, long_clickable,
              enabled, focusable, focused, scrollable, checkable, checked, selected, password, accessibility_focused,
              ref)
constexpr bool has_dashed_keys(const AndroidView* /*type*/) { return true; }

// A live screen or a dump.
class AndroidViews : public Interface {
 public:
  // Of an element of the last capture. Empty for one that is only a part of a view.
  virtual std::optional<AndroidView> view_of(Handle element) const = 0;
};

class AndroidDevice : public LiveBackend, public AndroidViews {
 public:
  // Whether `serial`, in the caller's environment, names this device.
  virtual bool is(std::string_view serial, const Environment& environment) const = 0;
  // The packages that can be launched.
  virtual std::vector<std::string> apps(Deadline deadline) = 0;
  // Takes a package, a part of its name, or package/activity. Fails with Code::app_not_found.
  virtual void launch(const std::string& app, Deadline deadline) = 0;
};

}  // namespace handrail
